"""The GM's campaigns: beginning, opening, renaming, removing, restoring and bringing one in."""

from contextlib import suppress
from pathlib import Path

from starlette.responses import RedirectResponse, Response

from vade import data_folder
from vade.app.files import backups, campaign_list, notices
from vade.app.named_files import File, file_name
from vade.app.session import Session
from vade.core.errors import BadInput, VadeError
from vade.faces.web.rendering import by_label
from vade.faces.web.request import PageRequest, download
from vade.faces.web.server.link import Link
from vade.house_rules import files as house_files


def campaigns(request: PageRequest, fault: VadeError | None = None) -> Response:
    site, shown = request.site, fault or request.site.fault
    kept = campaign_list.campaigns(site.path)
    return request.page(
        "campaigns.html",
        fault,
        here="campaigns",
        said=by_label(shown) if shown else "",
        action=request.text("do") if fault else "",
        sent=request.sent,
        open_now=site.path,
        campaigns=[
            (each, backups.copies_of(each.path), backups.replaced_files(each.path)) for each in kept
        ],
        removed=campaign_list.removed(),
        folder=data_folder.location(),
        largest_backup=campaign_list.LARGEST_BACKUP,
        largest_export=backups.LARGEST_EXPORT,
        copies_fail=backups.failure_of(site.path),
        offered=_offered_rules(site.path),
        house_folder=house_files.folder(),
    )


def _offered_rules(path: Path) -> dict[str, str]:
    with suppress(VadeError), Session.open(path) as session:
        return notices.offered_rules(session)
    return {}


def _rule_file(path: Path, game: str) -> Response:
    """Only a download, so that a GM's link that has leaked cannot run a program here."""
    with Session.open(path) as session:
        text = notices.kept_rule(session, game)
    return download(File(file_name(game, ".py"), text.encode(), "text/x-python"))


def change(request: PageRequest) -> Response:
    if not request.posted:  # a refusal's address, from the browser's history
        return request.go("campaigns")
    try:
        if request.text("do") == "rule":
            return _rule_file(request.site.path, request.text("game"))
        with request.site.switching:
            link = _change(request)
    except VadeError as error:
        return campaigns(request, error)
    return RedirectResponse(link.home, 303) if link else request.go("campaigns")


def _change(request: PageRequest) -> Link | None:
    """Gives the GM's link to any campaign that it has opened."""
    site, listed = request.site, campaign_list.campaigns(request.site.path)
    match request.text("do"):
        case "begin":
            return site.open_campaign(campaign_list.begin(request.text("name")))
        case "bring":
            if not (upload := request.uploads.get("file")):
                raise BadInput("Choose a file first.")
            path = campaign_list.bring_in(upload.data, upload.name, request.text("name"))
            return site.open_campaign(path, is_copy=True)
        case "open":
            return site.open_campaign(_chosen(request, listed).path)
        case "restore":
            path = _chosen(request, listed).path
            return site.restore(path, _chosen_copy(request, path))
        case "rename":
            site.rename(_chosen(request, listed).path, request.text("name"))
        case "remove":
            site.remove(_chosen(request, listed))
        case "put back":
            campaign_list.put_back(_chosen(request, campaign_list.removed()))
        case _:
            raise BadInput("Press one of the buttons.")
    return None


def _chosen(request: PageRequest, listed: list[campaign_list.Listed]) -> campaign_list.Listed:
    for each in listed:
        if each.key == request.text("campaign"):
            return each
    raise BadInput("That campaign is no longer here. Choose from this list.")


def _chosen_copy(request: PageRequest, path: Path) -> Path:
    for copy in (*backups.copies_of(path), *backups.replaced_files(path)):
        if copy.path.name == request.text("copy"):
            return copy.path
    raise BadInput("That copy is no longer kept. Choose another.")
