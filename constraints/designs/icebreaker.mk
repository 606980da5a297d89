DESIGNS += icebreaker
icebreaker.BOARD := icebreaker
icebreaker.SHAPE := ENGINE=0 CELLS=2 LANES=26 DEPTH=16384 FEATURES=128 CLASSES=64
icebreaker.LINK := BOARD_ID=1 CORE_HZ=64500000 BAUD=6000000
icebreaker.SEED := 2
icebreaker.DEFINES := -DDENDRA_SPRAM
icebreaker.PLACED := 1
