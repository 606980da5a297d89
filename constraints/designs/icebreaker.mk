DESIGNS += icebreaker
icebreaker.BOARD := icebreaker
icebreaker.SHAPE := ENGINE=0 CELLS=2 LANES=25 DEPTH=16384 FEATURES=128 CLASSES=64
icebreaker.LINK := BOARD_ID=1 CORE_HZ=72000000 BAUD=6000000
icebreaker.DEFINES := -DDENDRA_SPRAM
icebreaker.PNR_INPUTS := scripts/ice40_chains.py scripts/ice40_floorplan.py
icebreaker.PNR_FLAGS := --pre-pack scripts/ice40_chains.py $(addprefix --pre-place ,$(icebreaker.PNR_INPUTS))
