DESIGNS += ulx3s-85f-fifo-tree
ulx3s-85f-fifo-tree.BOARD := ulx3s-85f-fifo
ulx3s-85f-fifo-tree.SHAPE := ENGINE=1 CELLS=1 LANES=16 DEPTH=8192 FEATURES=1024 CLASSES=128
ulx3s-85f-fifo-tree.LINK := BOARD_ID=5 CORE_HZ=100000000 BAUD=0
