# What is fixed about each board. The designs that run on them are in constraints/designs.
#   TOP, PINS    the top module, and its files in constraints/pins
#   FAMILY       ice40 or ecp5
#   DEVICE       nextpnr's options for the chip
#   USB_ID       the product id of the FTDI chip that carries the link
#   USB_NAME     how that chip's product string begins
#   LOADED_AS    the board whose chip programs the FPGA, if that is another chip
#   LINK_MAX_HZ  the link runs on the core's clock, divided until it is no faster than this
#   PIN_HZ       any other clock that comes in on a pin

icebreaker.TOP := dendra_icebreaker
icebreaker.PINS := icebreaker.pcf
icebreaker.FAMILY := ice40
icebreaker.DEVICE := --up5k --package sg48
icebreaker.USB_ID := 0x6010
icebreaker.USB_NAME := iCEBreaker
icebreaker.LINK_MAX_HZ := 39000000

hx8k.TOP := dendra_hx8k
hx8k.PINS := hx8k.pcf
hx8k.FAMILY := ice40
hx8k.DEVICE := --hx8k --package ct256
hx8k.USB_ID := 0x6010
hx8k.USB_NAME := Lattice FTUSB Interface Cable
hx8k.LINK_MAX_HZ := 52000000

ulx3s-25f.TOP := dendra_ulx3s
ulx3s-25f.PINS := ulx3s.lpf ulx3s-uart.lpf
ulx3s-25f.FAMILY := ecp5
ulx3s-25f.DEVICE := --25k --package CABGA381 --speed 6
ulx3s-25f.USB_ID := 0x6015
ulx3s-25f.USB_NAME := ULX3S
ulx3s-25f.LINK_MAX_HZ := 30000000

ulx3s-85f.TOP := dendra_ulx3s
ulx3s-85f.PINS := ulx3s.lpf ulx3s-uart.lpf
ulx3s-85f.FAMILY := ecp5
ulx3s-85f.DEVICE := --85k --package CABGA381 --speed 6
ulx3s-85f.USB_ID := 0x6015
ulx3s-85f.USB_NAME := ULX3S
ulx3s-85f.LINK_MAX_HZ := 30000000

ulx3s-85f-fifo.TOP := dendra_ulx3s_fifo
ulx3s-85f-fifo.PINS := ulx3s.lpf ulx3s-fifo.lpf
ulx3s-85f-fifo.FAMILY := ecp5
ulx3s-85f-fifo.DEVICE := --85k --package CABGA381 --speed 6
ulx3s-85f-fifo.USB_ID := 0x6014
ulx3s-85f-fifo.USB_NAME := dendra
ulx3s-85f-fifo.LOADED_AS := ulx3s-85f
ulx3s-85f-fifo.LINK_MAX_HZ := 70000000
ulx3s-85f-fifo.PIN_HZ := 60000000
