"""`doctor`: which isolation works here, and which languages, each proved by running a program."""

from ojharness.base.blobs import Blob
from ojharness.base.cache import cache_root
from ojharness.base.text import clip, decode
from ojharness.errors import JudgeFault
from ojharness.execution.builds import CompileError
from ojharness.execution.isolation.levels import LEVELS, SETTING, probe, requested_level
from ojharness.execution.programs.languages import load_languages
from ojharness.execution.programs.sources import source_from_text
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.install import native_supervisor
from ojharness.execution.toolchains import MissingToolchain, find_toolchain
from ojharness.judging.context import WorkerContext
from ojharness.judging.judged_program import JudgedProgram
from ojharness.model import Language, Limits, Problem, Test, Verdict
from ojharness.options import Options
from ojharness.results import Checkup, LanguageCheck
from ojharness.scheduling.pool import usable_cores
from ojharness.session import Session

_WORDS = b"echo 42\n"


def doctor(options: Options) -> Checkup:
    levels: dict[str, str] = {
        level: found if isinstance(found := probe(level), str) else "" for level in LEVELS[:2]
    }
    wanted = requested_level(options.no_sandbox)
    usable = [level for level in ([wanted] if wanted else levels) if not levels.get(level)]
    level = usable[0] if usable else None
    advice = [
        f"{stronger} would raise the isolation, but {why}"
        for stronger, why in levels.items()
        if why and level not in (stronger, "bubblewrap")
    ]
    if wanted and wanted != (best := next((name for name, why in levels.items() if not why), wanted)):
        advice.append(f"{best} works here; --no-sandbox or {SETTING} is what turns it down")
    if level is None:
        advice.append("programs cannot be confined; --no-sandbox runs them under limits alone")
    if native_supervisor() is None:
        advice.append("with a C compiler on Linux, runs start faster and small memory figures are exact")
    checks: list[LanguageCheck] = []
    if level:
        languages = list(load_languages().by_id.values())
        with Session(Problem("doctor", limits=Limits(5.0)), options) as session:
            for check in session.pool.map(_prove, ((language,) for language in languages)):
                session.report("trying languages", len(checks), len(languages))
                checks.append(check)
    return Checkup(
        ok=level is not None and all(check.status != "broken" for check in checks),
        isolation=level,
        levels=levels,
        advice=advice,
        languages=checks,
        jobs=usable_cores(),
        cache=str(cache_root()),
    )


def _prove(context: WorkerContext, language: Language) -> LanguageCheck:
    names = {"id": language.id, "name": language.name}
    try:
        version = find_toolchain(language).version
    except MissingToolchain as error:
        return LanguageCheck(status="missing", message=str(error), **names)
    if not language.echo:
        return LanguageCheck(
            status="ok", version=version, message="untried: it has no `echo` program", **names
        )
    try:
        source = source_from_text("echo" + "".join(language.extensions[:1]), language.echo, language)
        attempt = JudgedProgram(context, source).judge(Test("echo", Blob.of(_WORDS)), _WORDS, Output(_WORDS))
    except (CompileError, JudgeFault) as error:
        return LanguageCheck(status="broken", version=version, message=clip(str(error), 400), **names)
    if attempt.verdict == Verdict.AC:
        return LanguageCheck(status="ok", version=version, **names)
    message = f"{attempt.verdict}: {attempt.ruling.message} {decode(attempt.stats.stderr)}"
    return LanguageCheck(status="broken", version=version, message=clip(message.strip(), 400), **names)
