"""GitLab's issues and notes, after its REST reference. Its one project is in a subgroup."""

from mock_server import TOKEN, Answer, Json, Request, now, serve

PROJECT = "/api/v4/projects/acme%2Fhpc%2Fmesh"


def shown(request: Request, issue: Json) -> Json:
    return {**issue, "project_id": 7,
            "web_url": f"{request.origin}/acme/hpc/mesh/-/issues/{issue['iid']}"}


def one_issue(issue: Json, request: Request, rest: list[str]) -> Answer:
    notes = issue["notes"]
    if rest == ["notes"] and request.method == "GET":
        return Answer(200, notes if request.query.get("sort") == ["asc"] else notes[::-1])
    if rest == ["notes"]:
        notes.append({"id": len(notes) + 1, "system": False, **request.body})
        return Answer(201, notes[-1])
    if rest:
        notes[int(rest[1]) - 1].update(request.body)
        return Answer(200, notes[int(rest[1]) - 1])
    if request.method == "PUT":
        issue.update(request.body)
        if event := issue.pop("state_event", None):
            issue.update(state="closed" if event == "close" else "opened", closed_at=now())
    return Answer(200, shown(request, issue))


def route(state: Json, request: Request) -> Answer:
    issues = state["issues"]
    if request.headers.get("authorization") != f"Bearer {TOKEN}":
        return Answer(401, {"message": "401 Unauthorized"})
    if not request.path.startswith(PROJECT):
        return Answer(404, {"message": "404 Project Not Found"})
    path = request.path.removeprefix(PROJECT).split("/")[1:]
    if not path:
        return Answer(200, {"id": 7})
    word = request.query.get("search", [""])[0]
    if path == ["search"]:
        return Answer(200, [{"noteable_type": "Issue", "noteable_iid": issue["iid"]}
                            for issue in issues for note in issue["notes"] if word in note["body"]])
    if path == ["issues"] and request.method == "GET":
        return Answer(200, [shown(request, issue) for issue in reversed(issues)
                            if word in issue["description"]])
    if path == ["issues"]:
        issues.append({"iid": len(issues) + 1, "state": "opened", "notes": [], **request.body})
        return Answer(201, shown(request, issues[-1]))
    if int(path[1]) > len(issues):
        return Answer(404, {"message": "404 Not found"})
    return one_issue(issues[int(path[1]) - 1], request, path[2:])


serve(route, {"issues": []})
