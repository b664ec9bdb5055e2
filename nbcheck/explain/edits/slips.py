"""The kinds of slip that an edit can undo, each with its sentence."""

from enum import StrEnum


class Slip(StrEnum):
    """The most telling come first."""

    INTEGER_ARRAY = "An array of whole numbers cannot hold fractions, so they are cut off. Make it an array of floats."
    TILDE = "`~` does not turn 0 and 1 into each other. It needs True and False, as a comparison gives them."
    BOUNDARY = "A comparison treats equal values the wrong way: think again about `<` and `<=`, or `>` and `>=`."
    AXIS = "A calculation runs along the wrong axis, or over the whole array at once."
    DISCARDED_RESULT = "A result is computed and then thrown away. Such a call returns a new value; it changes nothing in place."
    AND_OR = '"And" and "or" are confused: must both conditions hold, or is one enough?'
    REFIT = "A transformer is fitted again on rows that it should only transform."
    DIVISOR = "A standard deviation or a variance divides by n in place of n − 1, or the reverse. Unless you set `ddof`, NumPy divides by n, and pandas by n − 1."
    ROUNDING = "A value is rounded, or rounded the wrong way."
    OFF_BY_ONE = "A count, a position or a limit is off by one."
    ENTRY = "The wrong row, column or entry is picked."
    EXTRA_STEP = "One step of the calculation spoils the result. Compare each step with the task."
    INSIDE_BLOCK = "A line stands inside a loop or an `if`, but belongs outside it."
    OUTSIDE_LOOP = "A line stands outside a loop, but must be done in every round."
    OVERWRITTEN = "A value is overwritten where it should be added to, or the reverse."
    SHARED_OBJECT = (
        "One object is changed or fitted again and again, where each use needs its own copy."
    )
    STEP_ORDER = "Two steps are done in the wrong order."
    OPTION = "A function's setting is not the one that the task needs. Read about its options."
    FLAG = "A True or False should be the opposite."
    EXTREME = "The largest is taken where the smallest is needed, or the reverse."
    SUMMARY = "The values are summed up in the wrong way: is it their sum, mean, median, count or largest that you need?"
    POSITION = "A position is used where a value or a label is needed, or the reverse."
    SPREAD = "The variance and the standard deviation are confused."
    LOGARITHM = "The wrong logarithm is used. `np.log` is the natural one."
    PERCENT = "`percentile` counts from 0 to 100, and `quantile` from 0 to 1."
    RELATED_FUNCTION = "A related function is needed here, not this one."
    COMPARISON = "A comparison points the wrong way, or picks the wrong group."
    BRACKETS = "The operations happen in the wrong order: look at the brackets."
    SLICE = "A slice takes the wrong part of an array."
    SWAPPED = "Two values are the wrong way round."
    VARIABLE = "The wrong variable is used in one place."
    FIXED_VALUE = "A fixed value stands where an argument or a variable belongs."
    NUMBER = "A fixed number is wrong."
    PRODUCT = (
        "`*` multiplies entry by entry, and `@` forms weighted sums. The other one is needed here."
    )
    DIVISION = "It multiplies where it should divide, or the reverse."
    SIGN = "One term has the wrong sign."
    OPERATOR = "An arithmetic operator is not the one that the formula needs."
    SORTING = (
        "The values are taken in the wrong order: they are not sorted, or are sorted the wrong way."
    )
    REPEATS = "Values that occur several times are used several times, where each distinct one is needed once."
    MASK = "A selection picks the wrong rows. A mask must be True or False, and True for the rows that you want."
    TOTAL = "Values are used one by one, where their sum or mean is needed."
    SHAPE = "An array lies the wrong way: a row where a column is needed, or the reverse."
    COMPLEMENT = "A probability or a share is confused with its complement, which is one minus it."
    ABSOLUTE_VALUE = "A value keeps its sign where only its size should count."
    POWER = "A square or a square root is missing."
    LOG_SCALE = "A logarithm or an exponential is missing."
    FACTOR_OF_TWO = "A factor of 2 is missing, or is there once too often."
    INVERSE = "A ratio is upside down."
    TERM_OF_ONE = "A term of 1 is missing from the formula."

    @property
    def rank(self) -> int:
        return list(Slip).index(self)

    @property
    def is_sure(self) -> bool:
        """An edit of a later kind may only cancel the real mistake."""
        return self.rank <= Slip.ROUNDING.rank

    @property
    def shows_beside_another(self) -> bool:
        """The others discard some of the student's code, and perhaps a mistake along with it."""
        return self not in {Slip.EXTRA_STEP, Slip.VARIABLE, Slip.FIXED_VALUE}
