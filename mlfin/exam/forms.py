"""Choose each form's problems."""

import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlfin.bank.drawing import fresh_problem
from mlfin.bank.reading import read_bank
from mlfin.bank.tasks import read_tasks
from mlfin.model.errors import CourseError
from mlfin.model.exams import QUESTION_MINUTES, TASK_MINUTES, Exam, Problem, Sitting, source_of
from mlfin.store.folder import Course

Forms = dict[str, list[Problem]]
_LETTERS = string.ascii_lowercase


@dataclass(frozen=True, order=True)
class Place:
    """What every form has at one position."""

    lesson: str
    is_task: bool


class Drawer:
    """Draws for one exam, and prefers the problems that exams have so far used least."""

    def __init__(self, course: Course, exam: Exam, lessons: Sequence[str]) -> None:
        self._exam, self._lessons = exam, lessons
        self._rng = np.random.default_rng([exam.seed, len(exam.struck)])
        self._banks = {lesson: read_bank(course, lesson) for lesson in lessons}
        on_paper = exam.sitting is Sitting.PAPER
        self._tasks = {lesson: {} if on_paper else read_tasks(course, lesson) for lesson in lessons}
        exams = (course.exams | {exam.name: exam}).values()
        used = [problem for one in exams for form in one.forms.values() for problem in form]
        self._uses = Counter(problem.source for problem in used)
        self._draws = {problem.draw for problem in used}

    def new_forms(self, count: int) -> Forms:
        if count > len(_LETTERS):
            raise CourseError(f"The bank can give at most {len(_LETTERS)} forms.")
        forms: Forms = {letter: [] for letter in _LETTERS[:count]}
        for place in self._places():
            in_this_place: Counter[str] = Counter()
            for form in forms.values():
                form.append(self._problem(place, form, in_this_place))
        return forms

    def without_struck(self) -> Forms:
        """The exam's forms, with only its struck problems replaced."""
        forms = {letter: list(form) for letter, form in self._exam.forms.items()}
        for form in forms.values():
            for position, problem in enumerate(form):
                if problem.source in self._exam.struck:
                    place = Place(problem.lesson, problem.is_task)
                    beside = Counter(other[position].name for other in forms.values())
                    form[position] = self._problem(place, form, beside)
        return forms

    def _pool(self, place: Place) -> list[str]:
        names = self._banks[place.lesson].names(practice=False)
        if place.is_task:
            names = list(self._tasks[place.lesson])
        return [name for name in names if source_of(place.lesson, name) not in self._exam.struck]

    def _places(self) -> list[Place]:
        """Coding takes about half of the time, and each lesson about as many places as another."""
        minutes = self._exam.minutes
        tasks, questions = ([Place(one, kind) for one in self._lessons] for kind in (True, False))
        most_tasks, most_questions = (
            sum(len(self._pool(p)) for p in k) for k in (tasks, questions)
        )
        if empty := [place.lesson for place in questions if not self._pool(place)]:
            raise CourseError(f"course/questions/ has no exam questions for {empty[0]}.")
        least = len(self._lessons) * QUESTION_MINUTES
        most = most_tasks * TASK_MINUTES + most_questions * QUESTION_MINUTES
        if not least <= minutes <= most:
            raise CourseError(f"For these lessons the bank can fill {least} to {most} minutes.")

        spare = (minutes - least) // (TASK_MINUTES - QUESTION_MINUTES)
        task_count = min(round(minutes / 2 / TASK_MINUTES), most_tasks, spare)
        while (minutes - task_count * TASK_MINUTES) // QUESTION_MINUTES > most_questions:
            task_count += 1
        question_count = max(minutes - task_count * TASK_MINUTES, 0) // QUESTION_MINUTES
        places: list[Place] = []
        for candidates in [tasks] * task_count + [questions] * question_count:
            still_open = [one for one in candidates if places.count(one) < len(self._pool(one))]
            taken = Counter(place.lesson for place in places)
            places.append(min(still_open, key=lambda one: (taken[one.lesson], self._rng.random())))
        return sorted(places, key=lambda one: (self._lessons.index(one.lesson), one.is_task))

    def _problem(self, place: Place, form: list[Problem], in_this_place: Counter[str]) -> Problem:
        on_form = {problem.name for problem in form if problem.lesson == place.lesson}
        names = [name for name in self._pool(place) if name not in on_form]
        if not names:
            raise CourseError(f"The bank has nothing more for {place.lesson}. Draw a shorter exam.")

        def wear(name: str) -> tuple[int, int, float]:
            uses = self._uses[source_of(place.lesson, name)]
            return in_this_place[name], uses, self._rng.random()

        name = min(names, key=wear)
        if place.is_task:
            problem = self._tasks[place.lesson][name]
        else:
            problem = fresh_problem(self._banks[place.lesson], name, self._rng, self._draws)
        in_this_place[name] += 1
        self._uses[problem.source] += 1
        self._draws.add(problem.draw)
        return problem
