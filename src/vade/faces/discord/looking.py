"""Everything that is only looked at. All of it goes privately to the one who asked."""

from collections.abc import Iterable

from vade import systems
from vade.core.errors import BadInput, IllegalMove, VadeError
from vade.core.paths import Changes
from vade.core.scene import Scene
from vade.core.secrets import GM, ODDS, SPECTATOR
from vade.core.shapes import Shape
from vade.faces import figures, overview, reference, transcripts
from vade.faces.discord import cards
from vade.faces.discord.drawing import report
from vade.faces.discord.markup import plain
from vade.faces.discord.replies import Control, File, Post, Reply, whisper
from vade.faces.discord.visit import Sitting, Visit
from vade.faces.screen import odds_of, preview, screen
from vade.scenes import lines
from vade.scenes.making import Running

HELP = """\
**Playing**
Press **Play** on the scene's card to take a side, then press its moves.
`/move` makes any move, with options or your own dice · `/dice` asks you for every roll
`/scene` posts the card again · `/status` shows it in full · `/odds`, if you may know them
`/duel` challenges another player, with no GM · `/transcript` · `/rules`
**Starting a scene** (GMs)
{games}: from options, a known character or a file
`/example` · `/load` a scene file · `/next` follows on from this scene
**Running it** (GMs)
The **GM** button opens your private panel: hidden figures, odds, advice and your moves.
`/set` · `/attach` · `/advance` · `/undo` · `/redo` · `/seat` · `/unseat` · `/close`
`/campaign` shows the clock, characters and scenes · `/character` shows, adds or edits one
**The server** (managers)
`/gm add` names a GM. Nobody is one until then."""


def help_(visit: Visit) -> Reply:
    return whisper(HELP.format(games=" · ".join(f"`/{name}`" for name in systems.names())))


def panel(visit: Visit, control: Control | None = None, notice: str = "") -> Reply:
    return Reply(panel=cards.panel(visit.sitting(control, fresh=False), notice))


def gm_panel(visit: Visit, control: Control) -> Reply:
    visit.require_gm()
    return panel(visit, control)


def assume(visit: Visit, control: Control) -> Reply:
    visit.sitting(control, fresh=False).require_gm()
    visit.campaign.assume_best_play(control.arg == "best")
    return Reply(then=panel, then_solves=True)


def picker(visit: Visit, control: Control) -> Reply:
    sitting = visit.sitting(control, fresh=False)
    sitting.require_gm()
    return Reply(panel=cards.picker(sitting, int(control.arg)))


def out_of_date(visit: Visit, why: str = "That no longer works, so nothing was changed.") -> Reply:
    """The answer to a stale control: the present card, or the present panel."""
    if not (sitting := visit.here()):
        return whisper(plain(why))
    if visit.caller.in_private:
        return Reply(then=lambda later: panel(later, notice=plain(why)), then_solves=True)
    return Reply(private=cards.card(sitting, Post(f"{plain(why)} This is how it stands.")))


def status(visit: Visit) -> Reply:
    sitting = visit.sitting()
    seen = screen(sitting.position, sitting.seat, with_odds=False)
    return Reply(private=report(seen.title, seen.shapes))


def odds(visit: Visit, what_if: str, move: str, best_moves: bool) -> Reply:
    sitting = visit.sitting()
    if not sitting.sight.sees(ODDS):
        raise IllegalMove("The odds would give away the GM's figures. The GM can reveal them.")
    if (what_if or best_moves) and not sitting.sight.sees(*sitting.system.sides):
        raise IllegalMove("That would give away the GM's figures. Ask for the odds alone.")
    if move and (what_if or best_moves):
        raise BadInput("Ask about a move on its own, without what_if or best_moves.")
    title = f"If {what_if}" if what_if else sitting.position.title
    try:
        return Reply(private=report(title, _odds(sitting, what_if, move, best_moves)))
    except VadeError as error:
        raise sitting.sight.refusal(error) from None


def _odds(sitting: Sitting, what_if: str, move: str, best_moves: bool) -> Iterable[Shape]:
    position, seat = sitting.position, sitting.seat
    if move:
        kind, args, _ = lines.parse(sitting.system, move)
        if shapes := preview(position, lines.make_move(kind, args), seat):
            return shapes
        raise BadInput("That move has no odds of its own. Ask for the odds without it.")
    scene = _what_if(sitting, lines.read_changes(what_if))
    if best_moves:
        return figures.best_play_maps(scene)
    return figures.full_odds(scene) if seat.gm else odds_of(position, scene, seat)


def _what_if(sitting: Sitting, changes: Changes) -> Scene:
    if sitting.seat.gm:
        return sitting.visit.campaign.what_if(sitting.number).scene(changes)
    now = sitting.position.scene
    scene = Running(now).scene(changes)
    if [who.name for who in scene.cast()] != [who.name for who in now.cast()]:
        raise IllegalMove("Only a GM can ask about another character, whose figures may be secret.")
    return scene


def campaign(visit: Visit) -> Reply:
    visit.require_gm()
    return Reply(private=report("The campaign", overview.everything(visit.campaign)))


def rules(visit: Visit, topic: str, game: str | None) -> Reply:
    if game:
        system = systems.find(game)
    elif sitting := visit.here():
        system = sitting.system
    else:
        raise BadInput("No scene is being played here, so say which game.")
    shapes = reference.look_up(system, topic) if topic else reference.everything(system)
    return Reply(private=report(system.title, shapes))


def transcript(visit: Visit, form: str, for_players: bool, whole: bool) -> Reply:
    if whole:
        visit.require_gm()  # other scenes may be in channels that a player cannot see
    number, seat = (None, GM) if whole else ((sitting := visit.sitting()).number, sitting.seat)
    seat, kind = SPECTATOR if for_players else seat, transcripts.FORMATS[form]
    text = transcripts.transcript(visit.campaign, number, seat, form)
    name = ("campaign" if whole else f"scene-{number}") + "-gm" * seat.gm + kind.suffix
    about = "This has the GM's secrets in it." if seat.gm else "This has only what players know."
    return Reply(private=Post(about, file=File(name, text.encode(kind.encoding)).sendable()))
