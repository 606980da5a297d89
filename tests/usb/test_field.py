"""Failures that users of other FTDI designs have reported, numbered as in docs/usb.md."""

import pytest
from virtual import (
    DENDRA,
    FT231X,
    FT232H,
    FT2232H,
    ROOT,
    SANITIZED,
    expect_c_tests,
    meddle,
    on_board,
    run,
    shared_bus,
)

UARTS = [FT2232H, FT231X]
PORT_A, PORT_B = 1, 2
WRITE_NOISE = "assert ftdi.ftdi_write_data(port, bytes(range(256)) + b'\\5ab', 259) == 259"


def expect_exact_in(environment, work):
    result = run(*work.command(), env=environment)
    assert result.stdout == work.expected, result.stderr


def test_01_txe_rises_at_every_offset_of_a_burst(job):
    outcome = job(400, "--scores").expect_clean(FT232H, "--fifo-gaps")
    every_offset_and_gap = 8 * sum(range(68))
    assert outcome.report["bytes_from_board"] > every_offset_and_gap


@pytest.mark.parametrize("gaps", [(), ("--fifo-gaps",)])
def test_02_a_burst_fills_the_chip_and_another_follows(gaps, job):
    outcome = job(700, "--scores").expect_clean(FT232H, "--stall-after", 9000, *gaps)
    assert outcome.report["fills"] > 0


@pytest.mark.parametrize("latency", [1, 2, 16, 255])
def test_03_no_byte_is_lost_at_any_latency(latency, job):
    job(100, "--scores").expect_clean(FT232H, "--fifo-gaps", "--latency", latency)


@pytest.mark.parametrize(
    ("board", "tests"), [(FT232H, "lengths/*"), (FT231X, "lengths/full_speed")]
)
def test_04_lengths_around_packets_and_buffers(board, tests, tmp_path):
    assert expect_c_tests(tmp_path, board, tests).report["pin_errors"] == 0


def test_05_stale_bytes_wait_in_chip_and_fpga_until_clkout_starts(job):
    start_clkout = "ftdi.ftdi_set_bitmode(port, 0xFF, 0x40)"
    stop_clkout = "ftdi.ftdi_set_bitmode(port, 0xFF, 0)"
    with shared_bus(FT232H) as environment:
        statements = [start_clkout, WRITE_NOISE, stop_clkout, WRITE_NOISE]
        meddle(environment, 0x6014, PORT_A, "\n".join(statements))
        expect_exact_in(environment, job(20))


@pytest.mark.parametrize("seed", range(3))
def test_06_a_byte_drops_between_unrelated_clocks(seed, job):
    options = ("--fifo-gaps", "--error-rate", 5e-4, "--seed", seed)
    assert job(500).expect_exact(FT232H, *options).report["faults"] > 0


def test_07_the_last_owner_leaves_its_modes_behind(job):
    work = job(20)
    with shared_bus(FT2232H) as environment:
        dirty = "ftdi.ftdi_setflowctrl(port, 0x100); ftdi.ftdi_set_line_property(port, 7, 2, 1)"
        meddle(environment, 0x6010, PORT_B, f"{dirty}; ftdi.ftdi_set_bitmode(port, 0xFF, 1)")
        expect_exact_in(environment, work)
        meddle(environment, 0x6010, PORT_A, "ftdi.ftdi_set_bitmode(port, 0xFF, 0x40)")
        mute = run(*work.command(), env=environment)
        assert mute.returncode == 1
        assert "replug the board" in mute.stderr


@pytest.mark.parametrize("board", UARTS)
def test_08_the_host_stalls_in_the_midst_of_long_replies(board, job):
    outcome = job(120, "--scores").expect_clean(board, "--stall-after", 5200)
    assert outcome.report["seconds"] > 0.1


@pytest.mark.parametrize("board", UARTS)
@pytest.mark.parametrize("percent", [-2, 2])
def test_09_gapless_bytes_with_one_stop_bit_at_a_wrong_baud_rate(board, percent, job):
    job(150).expect_clean(board, "--baud-error", percent)


@pytest.mark.parametrize("board", UARTS)
def test_10_rx_has_any_phase_and_glitches(board, job):
    job(50).expect_exact(board, "--glitches")


def test_10_rx_meets_two_registers_before_any_logic():
    script = """read_verilog rtl/common/dendra_sync.v rtl/io/dendra_baud.v rtl/io/dendra_uart_rx.v
        synth -flatten -noabc -top dendra_uart_rx; splitnets; opt_clean -purge
        select -set loads w:line_i %co3 c:* %i
        select -assert-count 2 @loads; select -assert-count 2 @loads t:$_DFF_P_ %i"""
    result = run("yosys", "-q", "-p", script.replace("\n", ";"), cwd=ROOT)
    assert result.returncode == 0, result.stderr


def test_11_tx_is_silent_from_power_up_and_leading_noise_is_ignored(job):
    silence = "assert ftdi.ftdi_read_data(port, ctypes.create_string_buffer(9), 9) == 0"
    with shared_bus(FT2232H) as environment:
        noise = f"ftdi.ftdi_set_baudrate(port, 4000000); {WRITE_NOISE}"
        meddle(environment, 0x6010, PORT_B, f"{silence}; {noise}")
        expect_exact_in(environment, job(20))


def test_12_frames_come_back_to_back_at_a_busy_core(job):
    # With all scores the core is slower than the FIFO, and the rows outgrow the FPGA's buffer.
    job(2500, "--scores").expect_clean(FT232H)


def test_13_a_job_waits_for_few_round_trips(job):
    report = job(100).expect_clean(FT2232H).report
    assert report["latency_ms"] == 2
    assert report["seconds"] - report["bytes_to_board"] / 600e3 < 0.01


def test_14_no_permission_names_the_udev_rule(job, tmp_path):
    for device in ("ftdi", "ftdi:s:0x0403:0x6015:VIRTUAL"):
        outcome = job(1).expect_failure(FT231X, "--no-permission", device=device)
        assert "60-dendra.rules" in outcome.stderr
    listing = on_board(tmp_path, FT2232H, ["--no-permission"], DENDRA, "devices")
    assert "60-dendra.rules" in listing.stdout
    rule = (ROOT / "driver/60-dendra.rules").read_text()
    assert '=="6010|6014|6015"' in rule


@pytest.mark.parametrize(
    "device", ["ftdi", "ftdi:s:0x0403:0x6015:VIRTUAL", "ftdi:i:0x403:0x6015:1"]
)
def test_15_a_device_that_cannot_be_opened_comes_first(device, job):
    job(5).expect_clean(FT231X, "--beside", "locked", device=device)


@pytest.mark.parametrize("board", UARTS)
def test_16_twins_without_distinct_serials_are_chosen_by_address(board, job, tmp_path):
    work, twin = job(5), ("--beside", "twin")
    assert "2 boards are plugged in" in work.expect_failure(board, *twin).stderr
    listing = on_board(tmp_path, board, twin, DENDRA, "devices").stdout
    first, second = (line.split()[0] for line in listing.splitlines())
    assert work.expect_clean(board, *twin, device=first).report["bytes_to_board"] == 0
    assert work.expect_clean(board, *twin, device=second).report["bytes_to_board"] > 0


@pytest.mark.parametrize("board", [FT231X, FT232H])
@pytest.mark.parametrize("fault", ["--fail-at", "--unplug-at"])
def test_17_each_transfer_fails_in_turn(board, fault, job):
    work = job(3)
    device = "ftdi:i:0x0403:" + ("0x6014" if board == FT232H else "0x6015")
    statuses = set()
    for transfer in range(work.expect_clean(board, device=device).report["transfers"]):
        outcome = work.run(board, fault, transfer, program=SANITIZED, device=device)
        assert "Sanitizer" not in outcome.stderr
        assert work.expected.startswith(outcome.stdout)
        assert outcome.status == (0 if outcome.stdout == work.expected else 1), outcome.stderr
        statuses.add(outcome.status)
    assert statuses == {0, 1} if fault == "--fail-at" else 1 in statuses
