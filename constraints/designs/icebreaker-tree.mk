DESIGNS += icebreaker-tree
icebreaker-tree.BOARD := icebreaker
icebreaker-tree.SHAPE := ENGINE=1 CELLS=1 LANES=4 DEPTH=8192 FEATURES=1024 CLASSES=128
icebreaker-tree.LINK := BOARD_ID=1 CORE_HZ=48000000 BAUD=6000000
icebreaker-tree.SYNTH_FLAGS := -dsp -spram -abc9 -device u
