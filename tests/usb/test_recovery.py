"""Faults of the line, the FPGA and the host cost no answer, or end in an honest failure."""

import re
import signal

import pytest
from virtual import (
    CHIPS,
    DENDRA,
    FT231X,
    FT232H,
    FT2232H,
    SANITIZED,
    busy_owner,
    chosen,
    expect_c_tests,
    run,
    shared_bus,
)

NOISY_ROWS = int(chosen("NOISY_ROWS", "2000")[0])


def stages(job, board):
    """Counts of bytes sent, from the greeting through weights and rows to the last frame."""
    total = job.expect_clean(board).report["bytes_to_board"]
    return [0, 3, 40, 300, total // 2, total * 3 // 4, total - 30]


@pytest.mark.parametrize("board", CHIPS)
def test_every_row_is_exact_on_a_noisy_line(board, job):
    outcome = job(NOISY_ROWS).expect_exact(board, "--error-rate", 1e-4)
    assert outcome.report["faults"] > 0
    assert outcome.stderr != ""  # the user hears of a bad line


@pytest.mark.parametrize("board", CHIPS)
@pytest.mark.parametrize("fault", ["--error-rate", "--double-rate"])
def test_all_scores_are_exact_on_a_bad_line(board, fault, job):
    assert job(60, "--scores").expect_exact(board, fault, 2e-3).report["faults"] > 0


@pytest.mark.parametrize("board", CHIPS)
def test_a_hopeless_line_fails_within_the_deadline(board, job):
    assert job(100).expect_failure(board, "--error-rate", 0.3).report["seconds"] < 5


@pytest.mark.parametrize("board", [FT231X, FT232H])
def test_an_fpga_reset_at_any_stage_reloads_the_weights(board, job):
    work = job(200)
    for count in stages(work, board):
        work.expect_exact(board, "--reset-after", count)


@pytest.mark.parametrize("board", CHIPS)
def test_an_unplug_at_any_stage_keeps_the_answered_rows_and_leaks_nothing(board, job):
    work = job(3000 if board == FT232H else 400)
    for count in stages(work, board):
        outcome = work.expect_failure(board, "--unplug-after", count, program=SANITIZED)
        assert "unplugged" in outcome.stderr
        assert outcome.report["seconds"] < 0.5
    answered = int(re.search(r"(\d+) rows were answered and written", outcome.stderr)[1])
    assert answered == outcome.stdout.count("\n") - 1 > 0


@pytest.mark.parametrize("board", [FT231X, FT232H])
def test_a_program_reopens_the_board_after_a_replug(board, tmp_path):
    expect_c_tests(tmp_path, board, "recovery/replug", "--unplug-after", 9000, "--replug")


@pytest.mark.parametrize("board", [FT2232H, FT232H])
def test_signals_do_not_disturb_a_transfer(board, tmp_path):
    expect_c_tests(tmp_path, board, "recovery/signals")


def test_a_call_can_be_cancelled_and_the_next_is_exact(tmp_path):
    expect_c_tests(tmp_path, FT2232H, "recovery/cancel")


def test_counters_wrap(tmp_path):
    outcome = expect_c_tests(tmp_path, FT232H, "recovery/counters_wrap")
    assert min(outcome.report["bytes_to_board"], outcome.report["bytes_from_board"]) > 1 << 17


@pytest.mark.parametrize("board", CHIPS)
@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGINT])
def test_the_board_serves_again_after_its_owner_is_killed(board, death, job):
    with shared_bus(board) as environment:
        with busy_owner(job(1500, "--scores"), environment) as owner:
            owner.send_signal(death)
        assert owner.returncode == -death
        work = job(20)
        assert run(*work.command(), env=environment).stdout == work.expected


def test_a_second_process_is_refused_and_disturbs_nothing(job):
    work = job(500)
    with shared_bus(FT2232H) as environment, busy_owner(work, environment) as owner:
        second = run(*work.command(), env=environment)
        assert second.returncode == 1
        assert "busy; close the program" in second.stderr
        assert "busy" in run(DENDRA, "devices", env=environment).stdout
        owner.stdin.close()
        assert owner.early + owner.stdout.read() == work.expected
    assert owner.returncode == 0
