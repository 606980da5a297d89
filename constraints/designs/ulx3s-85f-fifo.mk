DESIGNS += ulx3s-85f-fifo
ulx3s-85f-fifo.BOARD := ulx3s-85f-fifo
ulx3s-85f-fifo.SHAPE := ENGINE=0 CELLS=8 LANES=144 DEPTH=8192 FEATURES=512 CLASSES=256
ulx3s-85f-fifo.LINK := BOARD_ID=5 CORE_HZ=130000000 BAUD=0
ulx3s-85f-fifo.SYNTH_FLAGS := -nowidelut
ulx3s-85f-fifo.PLACED := 1
