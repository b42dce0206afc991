"""Every threshold of the search, with its reason.

None of them is a promise to users. Judge a change by `make quality` and `python -m benchmarks searching`.
"""

from msgspec import Struct


class Reach(Struct, frozen=True, kw_only=True):
    """How far one step of a search goes beyond what the tests show, and what it gets."""

    is_near: bool = True  # Whether ranges and alphabets are rounded outward at all.
    least_size: int = 2  # For a count or a length.
    least_value: int = 2  # For any other number. Those in a list go down to 1 at once.
    most_size: int = 0  # No more than the programs hint at, if they do.
    most_value: int = 0
    drops_habits: bool = True
    drops_guesses: bool = False
    has_whole_alphabets: bool = False
    is_bold: bool = True  # If not, it is part of the first look, and is made even where the tests are many.
    is_far_fetched: bool = False  # Most of its finds are illegal, so they are only leads.
    has_shapes: bool = False
    seeks_rare: bool = False  # Whether it has the sources for rare faults, as the last mild step does.
    share: float = 0.3  # Of the runs.
    delay: float = 0.0  # As `InputSource.delay`, from the start of the search or the end of the first look.


# The further down, the larger is the share of a step's counterexamples that are illegal.
_STEPS = (
    Reach(is_near=False, drops_habits=False, is_bold=False, share=0.4),
    Reach(least_size=3, drops_habits=False, is_bold=False, share=0.4, delay=60),
    Reach(is_bold=False, has_shapes=True, share=0.5, delay=160),
    Reach(most_size=30, most_value=100),
    Reach(most_value=10**9, has_shapes=True, seeks_rare=True, delay=20),
    Reach(least_size=1, least_value=1, delay=20),
    Reach(most_size=10**9, most_value=100, has_shapes=True, delay=40),
    Reach(most_size=10**9, most_value=10**9, has_shapes=True, delay=60),
    Reach(has_whole_alphabets=True, seeks_rare=True, delay=60),
    Reach(most_value=10**18, is_far_fetched=True, share=0.15, delay=80),
    Reach(drops_guesses=True, is_far_fetched=True, share=0.15, delay=80),
    Reach(least_value=0, is_far_fetched=True, share=0.15, delay=80),
)


class Tuning(Struct, frozen=True, kw_only=True):
    """The thresholds, grouped by the part that reads them. Sizes are in bytes unless they count values."""

    # The order of a search.
    small_test_bytes: int = 4096  # A failure on a larger test is slow to shrink, so new inputs go first.
    tests_run_here: int = 16  # Most wrong programs fail one of the first, so no worker need start them.
    first_look_files: int = 300  # Most faults show by then, before any large file has been paid for.
    first_look_tries: int = 2  # For each of those, where few inputs may be within the guessed ranges.
    first_look_share: float = 0.25  # Of the time. Slow programs must still get to the full size.
    replay_share: float = 3  # Of the time. Stored tests are the surest evidence, so they get their own.
    probing_s: float = 4  # To ask validators about the guesses of an inferred contract.
    widening_s: float = 5  # To ask validators how large an input may be. Twenty probes of 1 MB fit.
    small_contract: int = 50  # Up to this size, a problem's own generators reach the bounds by themselves.

    # A time that the user states holds for all of a search but compiling and the work on a failure.
    free_start_s: float = 0.7  # So a short search is not all start-up, and still ends within 2 s of its time.
    overrun_s: float = 0.2  # For the jobs that are under way when it is up.
    least_search_s: float = 0.4  # For new inputs, whatever came before.
    stated_replay_share: float = 0.4  # For the stored tests.
    stated_probing_share: float = (
        0.2  # For asking the validators about guesses, and as much for their bounds.
    )

    # Counterexamples of earlier searches.
    earlier_kept: int = 20  # A session of debugging seldom has more, and each costs a run.
    largest_earlier: int = 8 << 20

    # Many programs in one search.
    first_round_files: int = 64  # Most that will fall do so by then, and each stops at its first failure.
    most_round_files: int = 4096
    round_share: float = 0.125  # Of the time. Each round opens every program's jail again.
    least_turn_s: float = 0.2  # For a program in a round, since its jail costs a quarter of that,
    first_turn_s: float = 1  # and in the first, which also starts its runtime.
    own_share: float = 0.35  # Of the time, for the survivors' own searches,
    least_own_s: float = 0.4  # if each then gets so long.
    follow_up_s: float = 1  # To look for a safer or smaller start, or for another if an alarm was false.
    most_false_alarms: int = 3  # Each costs a search. A source is given up after as many faults.

    # The second look, for a start that shrinks further than the first failure did.
    glance_bytes: int = 32  # Nobody gains from anything shorter.
    second_look_files: int = 40  # For a readable counterexample. It must cost less than the first did.
    long_look_files: int = 2000  # For one that is too long to read, which is worth a few seconds.
    smaller_files: int = 500  # Where nothing can shrink, the smallest failing file of so many is reported.
    example_files: int = 40  # Of a generator, to infer a contract to shrink by, within `examples_s`.
    examples_s: float = 1.5

    # Steps beyond the tests, where legality is a guess.
    steps: tuple[Reach, ...] = _STEPS
    safer_files: int = 300  # To look for a counterexample of an earlier step, after one of a bold step,
    nearer_files: int = 100  # and after one of any other.
    doubt_s: float = 2  # To shrink a find of a far-fetched step, which may need no such assumption after all.
    modest: int = 100  # Few programs are made for less, so a failure up to here is the program's own fault.
    near_usual_bound: int = 10**8  # A program that is right up to here was most likely meant for 1e9.
    timeouts_of_a_step: int = 3  # A bold step ends once the right solution has run out of time so often.
    safer_share: float = 0.1  # Of the time, for either. The user is waiting for a find that is in hand.
    round_bound: int = 10_000  # A sample with a round number from here on is there to show the bound.
    narrow_factor: int = 100  # Large values that differ by less than this say nothing of small ones.
    small_table: int = 60  # An array of no more is for bits, months or the like, if there is a larger one.
    largest_size: int = 200_000  # A larger array is mostly a multiple of the bound, or a table of values.
    unhinted_size: int = 1000  # Few problems allow less, where no array says so.
    guessed_room: int = 6  # Values in a file, for each of the largest size: a weighted graph fits.
    least_guessed_room: int = 2500  # And so does a grid of 50 by 50.
    letters_for_class: int = 4
    many_tests: int = 8  # Fewer are samples, which seldom reach the bounds,
    sample_bytes: int = 5000  # and so are any number with no more than this in all.
    first_debugged_step: int = 2  # An input of an earlier one is seldom illegal by a size or a value.
    debug_run_s: float = 3  # For the right solution under the sanitizers. If it needs more, it has passed.
    mending_tries: int = 12  # Edits of an input that is brought back into range, and then passes.

    # Shares of the runs. Small inputs have 1 between them.
    guessed_draws_share: float = 0.2  # Changed tests keep promises that an inferred contract lacks.
    draws_share: float = 0.75  # A written contract and its generators know best.
    small_draws_first: int = 200  # So many come before any larger input, on which a brute force may choke.
    shapes_share: float = 0.08  # For each size below the full one.
    full_size_share: float = 0.25  # Timeouts, overflows and short arrays show nowhere else.
    large_changes_share: float = 0.25  # Where validators refuse shapes, nothing else gets so large.
    in_order_share: float = 0.3  # Its files cost least to make, and are never repeats.
    in_order_growth: int = 500  # After each so many it gets as much again, since draws find ever less,
    most_growth: int = 5  # but no more than so many times its share.
    one_number_share: float = 1.0  # Such a problem may be tried whole.
    literals_share: float = 0.15
    repeats_share: float = 0.1
    powers_share: float = 0.08
    bisections_share: float = 0.15  # Each takes dozens of runs.
    repairs_share: float = 0.5
    rare_delay: float = 30  # Most faults are not rare, and show by then.

    # The generators of a package's script.
    script_share: float = 0.5  # For those whose tests are small. Their authors know the problem best.
    large_script_share: float = 0.3
    script_delay: float = 20
    script_s: float = 2  # For one run. One that takes its seed for a size must not hold the search up,
    large_script_s: float = 5
    script_bytes: int = 1 << 20  # nor fill the memory.
    large_script_bytes: int = 64 << 20

    # The sources for rare faults.
    cases_in_order: int = 200  # In a file. With more, a failure would take long to shrink.
    most_attempts: int = 400  # For one proposal, which holds up the main process.
    attempts_per_run: int = 10  # So many at a case in order cost as much as a run.
    largest_own_source: int = 40_000  # A larger file is a library, whose literals say nothing of the problem.
    most_literals: int = 300  # With their names. Each must get its turn within a second.
    further_literal: float = 0.35  # The chance of one more in the same input.
    bisection_cost: float = 30  # In runs, until it is known.
    least_bisected: int = 50  # Draws meet each step of a narrower range by themselves.
    bisection_s: float = 1.0  # An oracle that needs more is slow on large values,
    bits_for_slow_oracle: int = 14  # and gets one more chance with those up to 2^14.
    worth_of_mending: float = 6  # A mended input is unlike those before it, and a changed one is not.
    share_to_repair: float = 0.1  # Where fewer inputs are refused, the other sources do well enough.

    # How seldom validators that agree with the contract are asked about a source's inputs.
    agreeing_files: int = 8  # After so many that they accepted,
    files_per_doubling: int = 4  # the gap between two doubles with so many more,
    most_doublings: int = 8  # up to 256. A validator under PyPy costs about 30 runs in C++.
    refusal_weight: int = 4  # One refusal in 50 then keeps them asked about every input.

    # The scheduler.
    large_bytes: int = 10_000  # From here on an input gets a job of its own, and its cost is measured.
    large_cost: float = 100  # So does one that takes as long as so many tiny ones.
    usual_cost: float = 2  # Up to this, one scale of draws is as good as another.
    usual_files: int = 100  # The usual time, and the share of refusals, are running means over so many.
    costly_factor: float = 2.5  # Less than so many times the usual time is noise,
    costly_s: float = 0.0003  # with this on top,
    forgiven_s: float = 0.3  # and so is the first so much: imports, and runtimes that warm up.
    bytes_per_run: int = 32_000  # Making and reading so much costs about as much as one tiny run.
    tiny_bytes: int = 1000  # A case counts once more for so many, since smaller ones find as much.
    shaping_runs: int = 4  # What it costs to make a file in a shape, however small.
    nearly_too_slow: float = 0.4  # Of the limit. A default search is given back the time of such runs.
    trial_files: int = 8  # A source's first files are free of that cost, so that each is tried early.
    least_yield: float = 0.05  # A source that gives nothing new is still asked now and then.
    memory_files: int = 20  # A source's yield is a running mean over about so many files.
    free_misses: int = 20  # For each file that was judged. Further ones count, so that a starved search ends.
    least_lead: int = 16  # Candidates are proposed this far ahead, which keeps some cores busy at once.
    most_lead: int = 2000  # Enough for full batches of the quickest programs.
    lead_share: float = 0.25  # Of the files so far. Sources learn that much late, and a find wastes as many.
    batch_s: float = 0.1  # A job's length: messages cost little, and a find does not wait long.
    series_files: int = 128  # For one message to a resident. More would save nothing further.
    remote_batch_s: float = 0.5  # A cluster's messages cost more.
    most_held_bytes: int = 64 << 20  # Of inputs that are made and not yet observed.

    # The corpus.
    remembered_inputs: int = 250_000  # So memory stays flat. Those that are likely to recur come early.
    largest_test_seed: int = 100_000  # A larger test takes too long to parse and cut.
    largest_slow_seed: int = 400_000  # A slow one is worth a second.
    largest_seed: int = 600  # Of a new input. Edits of a larger one seldom touch what matters.
    seeds_of_a_kind: int = 6  # The latest with each kind of answer, so that rare kinds are bred as often.
    most_kinds: int = 200  # Answers that are words would otherwise each be a kind.
    kept_recipes: int = 60  # Of those that were legal, and of the times at each size.
    striking_s: float = 0.025  # Less than this beyond start-up is noise, which must not steer a search.
    striking_factor: float = 4  # Times the median at that size.
    slowest_kept: int = 3  # Times under load are rough, so a few runs are timed again alone.

    # Draws. Sizes cap every count and length, and magnitudes every other value.
    small_sizes: tuple[int, ...] = (1, 2, 3, 4, 5, 6, 8, 10)  # Most faults need no more.
    middle_sizes: tuple[int, ...] = (15, 20, 30, 50, 100, 300)  # Larger ones are left to shapes.
    middle_share: float = 0.15  # They cost little more, but take longer to shrink.
    magnitudes: tuple[int | None, ...] = (2, 10, 100, 10_000, 10**6, None)  # Ties first, overflows last.
    function_sizes: tuple[float, ...] = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)  # The `size` of a generator function.
    turns_per_size: int = 3  # At the start. A tiny failure needs little shrinking, but lingering finds less.
    checked_files: int = 8  # A generator program's first files are validated even if they pass.
    many_repeats: int = 9  # For each new file. A generator with more is probably seeded by the clock.
    situations_every: int = 32  # Naming a case's situations costs more than judging it.

    # Shapes.
    # Sorting changes its method at 16, and a quadratic brute force can do 1,000.
    shape_sizes: tuple[int, ...] = (24, 1000)
    trial_divisor: int = 8  # At this part of the full size a file costs little, and quadratic time shows.
    values_per_size: int = 100  # Below the full size, a grid must not square the cost.
    most_refusals: int = 40  # In a row. The problem then has promises that no shape keeps.

    # The oracle's limits.
    wide_token: int = 6  # With a number of so many digits, an input may be slow for its values alone.
    few_tokens: int = 12  # A longer input than this, and than any answered, is slow for its length.
    fewer_cases: int = 8  # By this factor, for a file that was refused or took too long.
    most_timeouts: int = 3  # With no more answers than timeouts, the oracle then counts as broken.
    quick_bytes: int = 10_000  # On a smaller input, a right solution that takes long is stuck.

    # Right solutions.
    witnesses: int = 2  # So many must agree with the oracle where a stored test has proved the fault.
    most_right_solutions: int = 6  # Each must be compiled before the first report.
    vetting_tests: int = 5  # Of at most `vetting_bytes`, so that even a brute force can answer them.
    vetting_bytes: int = 1000
    tests_without_answers: int = 3  # To see whether an interactor reads them. One may happen to need none.
    slow_oracle_s: float = 0.02  # On those. It would halve the rate of a search, so a quicker one is sought.

    # Warm and cold runs.
    opening_files: int = 120  # Many of the first are also run cold: a difference mostly shows at once.
    near_time_limit: float = 0.8  # A warm run does not pay for the interpreter's start,
    near_memory_limit: float = 0.66  # nor for the shared pages that it never touches.
    repeats: int = 11  # Further runs that must agree before a failure counts as steady, within `repeat_s`.
    repeat_s: float = 0.3
    retries: int = 50  # Cold runs in which an unsteady failure must recur, within `retry_s`.
    retry_s: float = 2
    salvage_s: float = 0.5  # After Ctrl-C, to confirm the smallest failing input so far.

    # Reduction.
    huge_bytes: int = 2000  # Above this, trying small parts first is quicker than removing halves.
    growth_factor: int = 3  # Between the sizes at which a shape is made again, so the last costs most.
    unreadable_bytes: int = 10_000  # An input of ours that stays larger needs its size. Nobody reads it,
    stall_s: float = 4  # so it gets only so long to make `real_gain`, and likewise each stage of a timeout.
    real_gain: float = 0.9
    free_values: int = 2  # With more kinds of number, lowering them risks a promise that no test shows.
    patience: float = 3  # A candidate gets so many times the failing run's time, and `slack_s`.
    slack_s: float = 0.05  # An endless loop shows in this time too, so timeouts are first shrunk under it.
    timeouts_waited_for: int = 5  # Under the real limit, where each failing try costs all of it.
    worth_sharing_s: float = 0.003  # A cheaper try is not worth the messages to another core.
    alone_s: float = 0.4  # Workers must first start the programs, which a short shrink would not repay.
    compile_ahead_s: float = 0.15  # A shrink that has taken so long will leave time for the debug builds.
    counts_tried: int = 6  # Without a layout: so many numbers before a removed block may be its count.
    cross_examples: int = 24  # To tell apart programs that fail the same tests. Each is run on all.

    # Growth of the slowest input.
    growth_s: float = 20  # For all of it.
    timing_turns: int = 12  # The least of so many runs is free of most noise, within `timing_s`.
    timing_s: float = 2.5
    start_up_sizes: int = 7  # Among so many of the smallest sizes, the quick ones show the start-up.
    fitted_sizes: int = 4  # The largest decide the exponent, since the leading term shows there.
    noise_s: float = 0.0005  # Less than this beyond start-up is noise,
    noise_share: float = 0.25  # and so is less than this share of it.
    constant_size: int = 100  # Such a size, beside one ten times as large, is a constant of the problem.
    short_range: int = 2000  # Up to this size, doubling would give too few points above the start-up.


TUNING = Tuning()
