"""A study: runs, their labels, and the verdicts that were paid for."""

from __future__ import annotations

import functools
import json
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from overrule import _functions, _measure, _options, _runs
from overrule._command import flags, texts, warn
from overrule._folder import StudyFolder
from overrule._functions import Function, FunctionJudge
from overrule._invocation import Invocation, StrPath, absolute, paths_in
from overrule._options import (
    Columns,
    Judging,
    Names,
    Selection,
    Spending,
    Verdicts,
    takes,
)
from overrule._result import Result
from overrule.exceptions import InputError, UnfinishedError

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Study(StudyFolder):
    """Makes the folder a study, or opens the one that it is.

    It is the command line's own study, so the two can be used side by side.

    Args:
        path: The folder.
        seed: Decides which tasks of a new study are for calibration, and which for test.
    """

    def __init__(self, path: StrPath, *, seed: int | None = None) -> None:
        super().__init__(path)
        with Invocation() as call:
            call.run(["init", *flags(dir=self.path, seed=seed)])

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

    score = _measure.score
    claims = _measure.claims
    compare = _measure.compare
    calibrate = _measure.calibrate
    panel = _measure.panel
    estimate = _measure.estimate
    check = _measure.check
    report = _measure.report
    errors = _measure.errors

    @takes(Columns)
    def add(
        self,
        runs: Any,
        /,
        *,
        instruction: str | None = None,
        messages: Names | None = None,
        final_message: str | None = None,
        images: str | None = None,
        labels: Any = None,
        batch: str | None = None,
        from_: str | None = None,
        scorer: str | None = None,
        dry_run: bool = False,
        **options: Unpack[Columns],
    ) -> Result:
        """Stores runs, labels or verdicts, as `overrule import` does. A repeat adds nothing.

        Args:
            runs: A frame, a dataset, a list of dicts, or paths of files and folders.
            instruction: The column of the task's text (default instruction).
            messages: The column of the messages or steps, or ["prompt", "completion"].
            final_message: The column of what the agent said at the end.
            images: A column of images to show the judge with the task.
            labels: A second table or file, with the runs' ids and their labels.
            batch: Keep these runs apart from others with the same ids, under this name.
            from_: Read only this format, such as "table" for the verdicts beside runs.
            scorer: Take a benchmark's labels from this scorer (default the first).
            dry_run: Store nothing, and show the first run as a judge would see it.
        """
        given = {
            **options,
            "instruction": instruction,
            "messages": messages,
            "final_message": final_message,
            "batch": batch,
            "from_": from_,
            "scorer": scorer,
            "dry_run": dry_run,
        }
        if images is not None and paths_in(runs) is not None:
            raise InputError(
                "images is for a frame, a dataset or a list, not for a path"
            )
        write = functools.partial(
            _runs.write_runs,
            images=images,
            message_keys=_options.roles_in(given).get("messages", ["messages"]),
            ids=_options.id_columns(given),
        )
        with Invocation() as call:
            files = call.files(runs, write)
            if labels is not None:
                files += call.files(labels, _measure.table_writer(given), "the labels")
            arguments = [*_options.to_flags(given), *self._arguments(), "--", *files]
            return call.result(["import", *arguments])

    def declare(
        self,
        name: str,
        function: Function | None = None,
        /,
        *,
        version: str | int | None = None,
        **settings: Any,
    ) -> None:
        """Writes a judge into overrule.yaml, in place of any of that name.

        Args:
            name: The judge's name.
            function: A Python function that is the judge.
            version: Raise it when something that the function uses has changed unseen.
            settings: The entry's keys, as in model="openai/gpt-6-astra", effort="high".
        """
        if function is None:
            if version is not None:
                raise InputError("version is for a judge that is a Python function")
            self._declare(name, settings, update=False)
            _functions.of_study(self.path).pop(name, None)
        elif callable(function):
            version = None if version in (None, "") else str(version)
            if version is not None:
                settings["version"] = version
            judge = FunctionJudge(name, function, version, str(self.path))
            self._declare_function(judge, settings, update=False)
        else:
            raise InputError(
                f"{function!r:.60} is not a function: for a model, write model={function!r:.60}"
            )

    @takes(Judging)
    def judge(
        self,
        *judges: str | Function,
        model: str | None = None,
        base_url: str | None = None,
        api_key_env: str | None = None,
        price: tuple[float, float] | None = None,
        fresh: bool = False,
        **options: Unpack[Judging],
    ) -> Result:
        """Gets the verdicts that are due, and stores each as it arrives.

        Raises UnfinishedError if some are still due. The same call then goes on.

        Args:
            judges: Names, or Python functions. By default, all that are declared.
            model: Declare this LLM, as PROVIDER/NAME, and run only it. A name may be given.
            base_url: Call the model at this server, in place of its provider's.
            api_key_env: Read the model's key from this environment variable.
            price: The model's US dollars for a million tokens, as (input, output).
            fresh: Get further trials, beyond those stored.
        """
        if model is not None and any(callable(judge) for judge in judges):
            raise InputError("a judge is a function or a model, not both")
        declared = {
            "model": model,
            "base_url": base_url,
            "api_key_env": api_key_env,
            "price": None if price is None else ",".join(texts(price)),
        }
        return self._spend("judge", judges, {**options, **declared, "fresh": fresh})

    @takes(Judging)
    def probe(
        self,
        *judges: str | Function,
        size: int | None = None,
        with_: Names | None = None,
        max_rise: float | None = None,
        pass_at: float | None = None,
        confidence: float | None = None,
        seed: int | None = None,
        **options: Unpack[Judging],
    ) -> Result:
        """Tries judges on runs that are edited to fool them.

        Args:
            judges: Names, or Python functions. By default, all that are declared.
            size: Make each probe from this many runs (default 30).
            with_: Only these probes, by name, or those in a file of your own.
            max_rise: Raise UnsoundError if a probe may raise the pass rate by more.
            pass_at: A label that is a grade passes at or above this.
            confidence: The level of intervals (default 0.95).
            seed: The seed by which the runs are drawn (default 0).
        """
        if with_ is not None:
            names = [with_] if isinstance(with_, str | os.PathLike) else with_
            with_ = [os.path.abspath(n) if os.path.isfile(n) else n for n in names]
        own = {"size": size, "with_": with_, "max_rise": max_rise, "pass_at": pass_at}
        drawing = {"confidence": confidence, "seed": seed}
        return self._spend("probe", judges, {**options, **own, **drawing})

    @takes(Spending)
    def improve(
        self,
        judge: str,
        *,
        writer: str | None = None,
        rounds: int | None = None,
        max_tpr_drop: float | None = None,
        apply: bool = False,
        where: Mapping[str, Any] | None = None,
        set: str | None = None,
        pass_at: float | None = None,
        confidence: float | None = None,
        seed: int | None = None,
        **options: Unpack[Spending],
    ) -> Result:
        """Has a model rewrite a judge's prompt, and tries it on tasks that it never saw.

        Args:
            judge: The name of a model judge.
            writer: The judge whose model writes the prompts (default the same).
            rounds: Have at most this many prompts written (default 4).
            max_tpr_drop: The share of successful runs that may be lost (default 0.05).
            apply: Declare the new prompt if it is better, or else raise UnsoundError.
            where: Only the runs with these values, as in {"agent": "a"}.
            set: Only the runs of this sample or hard set.
            pass_at: A label that is a grade passes at or above this.
            confidence: The level of intervals (default 0.95).
            seed: The seed of anything that is drawn at random (default 0).
        """
        own = {
            "writer": writer,
            "rounds": rounds,
            "max_tpr_drop": max_tpr_drop,
            "apply": apply,
        }
        runs = {"where": where, "set": set, "pass_at": pass_at}
        drawing = {"confidence": confidence, "seed": seed}
        return self._spend("improve", [judge], {**options, **own, **runs, **drawing})

    def _spend(
        self, command: str, judges: Sequence[str | Function], options: Mapping[str, Any]
    ) -> Result:
        """Runs a command that calls judges, among which may be this study's functions."""
        names = [self._name_of(judge) for judge in judges]
        functions = [judge for judge in judges if callable(judge)]
        if len({names[judges.index(f)] for f in functions}) < len(
            set(map(id, functions))
        ):
            raise InputError(
                "two of these functions have one name: give each its own with study.declare"
            )
        study = self._arguments()
        called = [
            judge
            for name, judge in _functions.of_study(self.path).items()
            if (not names and options.get("model") is None)
            or name in (n.partition("/")[0] for n in names)
        ]
        # Few functions are written to be called from several threads at once.
        if options.get("jobs") is None and not all(j.is_async for j in called):
            options = {**options, "jobs": 1}
        arguments = [command, *_options.to_flags(options), *study, "--", *names]
        with Invocation() as call:
            for judge in called:
                if replaced := judge.replaced_unseen():
                    warn(
                        f"{judge.name} keeps its verdicts, though it now uses another "
                        f"{replaced[0]}, whose content cannot be seen: if that changes "
                        "its answers, declare it with a new version"
                    )
                call.enter_context(judge.judging())
            try:
                return call.result(
                    arguments,
                    functions=_functions.offered(self.path),
                    progress=options.get("progress", True),
                )
            except UnfinishedError as error:
                raise error from next((j.raised for j in called if j.raised), None)

    @takes(Selection)
    def sample(
        self,
        size: int | None = None,
        *,
        name: str | None = None,
        by: Names | None = None,
        seed: int | None = None,
        max_fpr: float | None = None,
        expect_fpr: float | None = None,
        trials: int | None = None,
        verdict_cost: float | None = None,
        judges: Names | None = None,
        pass_at: float | None = None,
        confidence: float | None = None,
        **options: Unpack[Selection],
    ) -> Result:
        """Draws a weighted sample of runs and stores it as a set, or says how large one must be.

        Args:
            size: Draw this many runs.
            name: The sample's name as a set (default "sample").
            by: Draw equal shares over the values of these columns; gt_success is the label.
            seed: The seed of the draw.
            max_fpr: Say how many failed tasks show an FPR under this, and their cost.
            expect_fpr: The FPR that you expect the judge to show (default 0).
            trials: Price this many trials on each run (default 1).
            verdict_cost: One verdict's price in US dollars (default each judge's mean).
            judges: Price only these judges.
            pass_at: A label that is a grade passes at or above this.
            confidence: The level at which the FPR is to be shown (default 0.95).
        """
        draw = {"size": size, "name": name, "by": by, "seed": seed, "pass_at": pass_at}
        aim = {"max_fpr": max_fpr, "expect_fpr": expect_fpr, "confidence": confidence}
        cost = {"trials": trials, "verdict_cost": verdict_cost, "judges": judges}
        return _measure.measure("sample", self, options, **draw, **aim, **cost)

    @takes(Selection)
    def plan(
        self,
        *,
        judges: Names | None = None,
        trials: int | None = None,
        claim: str | None = None,
        by: Names | None = None,
        max_fpr: float | None = None,
        min_tpr: float | None = None,
        pass_at: float | None = None,
        confidence: float | None = None,
        replace: bool = False,
        **options: Unpack[Selection],
    ) -> Result:
        """Fixes what will be measured, before the first verdict, for score(planned=True).

        Args:
            judges: These judges (default all that are declared).
            trials: This many trials of each judge on each run (default 1).
            claim: Whether judges will see the claim: "shown" (default), "hidden" or "both".
            by: Also give the figures for each value of these columns (default source).
            max_fpr: Every judge's FPR has to be shown to be at most this.
            min_tpr: Likewise its TPR to be at least this.
            pass_at: A label that is a grade passes at or above this.
            confidence: The level of intervals (default 0.95).
            replace: Make a new plan in place of the one there is. Reports will say so.
        """
        work = {"judges": judges, "trials": trials, "claim": claim, "replace": replace}
        gates = {"max_fpr": max_fpr, "min_tpr": min_tpr, "confidence": confidence}
        return _measure.measure(
            "plan", self, options, by=by, pass_at=pass_at, **work, **gates
        )

    def remove(
        self,
        *,
        batch: str | None = None,
        unbatched: bool = False,
        yes: bool = False,
        dry_run: bool = False,
    ) -> Result:
        """Takes runs out for good, with their labels and verdicts.

        Args:
            batch: The runs of this batch.
            unbatched: Or all that were added with no batch. This always needs yes.
            yes: Agree to lose paid verdicts, and whatever else adding cannot bring back.
            dry_run: Only say what would go.
        """
        return _measure.measure(
            "remove",
            self,
            {},
            batch=batch,
            unbatched=unbatched,
            yes=yes,
            dry_run=dry_run,
        )

    def history(self) -> Result:
        """Shows the claims and the judges' figures over time."""
        with Invocation() as call:
            return call.result(["history", *self._arguments()])

    @takes(Selection)
    def add_history(
        self,
        *,
        note: str | None = None,
        batch: str | None = None,
        commit: str | None = None,
        judges: Names | None = None,
        pass_at: float | None = None,
        **options: Unpack[Selection],
    ) -> Result:
        """Appends one batch's figures to the history.

        Args:
            note: What changed since the last row.
            batch: The batch (default the latest).
            commit: The agent's commit (default that of the repository of the study).
            judges: Only these judges.
            pass_at: A label that is a grade passes at or above this.
        """
        own = {"note": note, "batch": batch, "commit": commit, "judges": judges}
        given = _options.to_flags({**options, **own, "pass_at": pass_at})
        with Invocation() as call:
            return call.result(["history", "add", *given, *self._arguments()])

    @takes(Selection)
    def label_sheet(
        self,
        size: int | None = None,
        *,
        path: StrPath | None = None,
        name: str | None = None,
        by: Names | None = None,
        labeller: str | None = None,
        relabel: bool = False,
        seed: int | None = None,
        **options: Unpack[Selection],
    ) -> list[dict[str, Any]]:
        """Draws a sample to label: a row for each run, with an empty label for add_labels.

        Args:
            size: Draw this many runs, or enlarge the sample to that (default 120).
            path: Also write the sheet to this file, as CSV.
            name: The sample's name as a set (default "labels").
            by: Draw equal shares over the values of these columns.
            labeller: Who is to label (default your user name).
            relabel: Draw runs that have a label too.
            seed: The seed of the draw.
        """
        own = {"size": size, "name": name, "by": by, "relabel": relabel, "seed": seed}
        output = None if path is None else absolute(path)
        given = _options.to_flags({**options, **own, "as_": labeller, "output": output})
        with Invocation() as call:
            sheet = call.result(["label", "--format=csv", *given, *self._arguments()])
        return sheet._rows()

    def add_labels(
        self,
        sheet: Any,
        /,
        *,
        name: str | None = None,
        labeller: str | None = None,
        by_model: bool = False,
    ) -> Result:
        """Stores the answers in a sheet of label_sheet. An empty label stays open.

        Args:
            sheet: The sheet, as a list, a frame or a path.
            name: The sample, if the sheet does not say.
            labeller: Who labelled it (default your user name).
            by_model: A model or a script did, and the labels are marked so.
        """
        given = _options.to_flags({"name": name, "as_": labeller, "by_model": by_model})
        with Invocation() as call:
            files = call.files(sheet, _measure.table_writer({}), "the sheet")
            return call.result(["label", *given, *self._arguments(), "--", *files])

    @takes(Selection)
    def export_runs(
        self,
        path: StrPath | None = None,
        *,
        passed_by: str | None = None,
        pass_at: float | None = None,
        **options: Unpack[Selection],
    ) -> list[dict[str, Any]]:
        """Gives the runs with their labels, in the form that add reads.

        Args:
            path: Also keep them in this file, as JSONL.
            passed_by: Only those that passed, by their label or else by this judge.
            pass_at: A label that is a grade passes at or above this.
        """
        given = {**options, "passed_by": passed_by, "pass_at": pass_at}
        return self._export("runs", path, given)

    @takes(Verdicts)
    def export_verdicts(
        self,
        path: StrPath | None = None,
        *,
        with_replies: bool = False,
        **options: Unpack[Verdicts],
    ) -> list[dict[str, Any]]:
        """Gives a row for each verdict, which score and the others read.

        Args:
            path: Also keep them in this file, as JSONL.
            with_replies: Add each judge's reason and whole reply.
        """
        return self._export("verdicts", path, {**options, "with_replies": with_replies})

    def _export(
        self, what: str, path: StrPath | None, options: Mapping[str, Any]
    ) -> list[dict[str, Any]]:
        with Invocation() as call:
            output = os.path.join(call.folder, "export")
            if path is not None:
                output = absolute(path)
            given, _ = _measure.table_arguments(call, self, options)
            call.run(["export", what, *flags(output=output), *given])
            with open(output, "rb") as lines:
                return [json.loads(line) for line in lines]
