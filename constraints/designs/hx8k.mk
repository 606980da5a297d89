DESIGNS += hx8k
hx8k.BOARD := hx8k
hx8k.SHAPE := ENGINE=0 CELLS=8 LANES=16 DEPTH=512 FEATURES=128 CLASSES=128
hx8k.LINK := BOARD_ID=2 CORE_HZ=150000000 BAUD=6000000
hx8k.PNR_INPUTS := scripts/ice40_chains.py scripts/ice40_floorplan.py
hx8k.PNR_FLAGS := --pre-pack scripts/ice40_chains.py $(addprefix --pre-place ,$(hx8k.PNR_INPUTS))
