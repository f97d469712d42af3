"""Bugzilla's bugs, after its REST reference.

Like 5.0, it ignores a key in a header, unless a test sets `reads_header`, or `only_bearer` for
Red Hat's way. Its bugs are private, so a stranger's search finds nothing.
"""

import base64

from mock_server import TOKEN, Answer, Json, Request, now, serve

STATUSES = {"UNCONFIRMED": True, "CONFIRMED": True, "RESOLVED": False}
REQUIRED = ["product", "component", "version", "op_sys", "platform", "summary"]


def error(status: int, code: int, message: str) -> Answer:
    return Answer(status, {"error": True, "code": code, "message": message})


def is_logged_in(state: Json, request: Request) -> bool:
    key = request.body.get("Bugzilla_api_key", request.query.get("Bugzilla_api_key", [""])[0])
    if not key and state.get("reads_header"):
        key = request.headers.get("x-bugzilla-api-key")
    if state.get("only_bearer"):
        if key:
            raise error(400, 32000, "Use the Authorization header.")
        key = request.headers.get("authorization", "").removeprefix("Bearer ")
    if key and key != TOKEN:
        raise error(400, 306, f"The API key you specified, {key}, is invalid.")
    return bool(key)


def add_comment(bug: Json, text: str) -> Answer:
    if len(text) > 65535:
        raise error(400, 114, "Comments cannot be longer than 65535 characters.")
    bug["comments"].append({"id": 100 * bug["id"] + len(bug["comments"]), "text": text.strip()})
    return Answer(201, {"id": bug["comments"][-1]["id"]})


def create(bugs: list[Json], fields: Json) -> Answer:
    for name in REQUIRED:
        if not fields.get(name):
            return error(400, 50, f"You must provide a {name}.")
    if fields["component"] != "Crashes":
        return error(400, 51, f"There is no component named '{fields['component']}'.")
    bug: Json = {"id": len(bugs) + 1, "status": "CONFIRMED", "resolution": "", "dupe_of": None,
                 "comments": [], "attachments": [], "history": [], **fields}
    add_comment(bug, bug.pop("description"))
    bugs.append(bug)
    return Answer(200, {"id": bug["id"]})


def update(bug: Json, fields: Json) -> Answer:
    if fields.get("status", "CONFIRMED") not in STATUSES:
        return error(400, 51, "There is no such status.")
    bug.update(fields)
    if "dupe_of" in fields:
        bug.update(status="RESOLVED", resolution="DUPLICATE")
        bug["history"].append({"when": now(), "changes": [{"field_name": "resolution"}]})
    if STATUSES[bug["status"]]:
        bug["resolution"] = ""
    return Answer(200, {"bugs": [{"id": bug["id"]}]})


def attach(bug: Json, fields: Json) -> Answer:
    base64.b64decode(fields["data"], validate=True)
    number = 100 * bug["id"] + len(bug["attachments"])
    bug["attachments"].append({"id": number, "is_obsolete": 0, **fields})
    return Answer(201, {"ids": [str(number)]})


def one_bug(bug: Json, request: Request, part: str) -> Answer:
    key = str(bug["id"])
    if request.method == "PUT":
        return update(bug, request.body)
    if request.method == "POST" and part == "comment":
        return add_comment(bug, request.body["comment"])
    if request.method == "POST":
        return attach(bug, request.body)
    views = {"": [bug], "history": [{"history": bug["history"]}],
             "comment": {key: {"comments": bug["comments"]}},
             "attachment": {key: bug["attachments"]}}
    return Answer(200, {"bugs": views[part]})


def route(state: Json, request: Request) -> Answer:
    bugs = state["bugs"]
    if not request.path.startswith("/bugs/rest/"):
        return Answer(200, "<html>Welcome</html>")
    path = request.path.split("/")[3:]
    logged_in = is_logged_in(state, request)
    if path == ["user"] and logged_in and state.get("hides_users"):
        return error(400, 304, "You are not authorized to see this user.")
    if path == ["user"]:
        return Answer(200, {"users": []}) if logged_in else error(401, 505, "Log in to use ids.")
    if path == ["bug"] and request.method == "GET":
        return Answer(200, {"bugs": [
            {"id": bug["id"]} for bug in bugs
            if logged_in and bug["product"] in request.query["product"]
            and all(part in bug["whiteboard"] for part in request.query["whiteboard"])]})
    if not logged_in:
        return error(401, 410, "You must log in before using this part of Bugzilla.")
    if path == ["field", "bug", "bug_status"]:
        values = [{"name": name, "is_open": is_open} for name, is_open in STATUSES.items()]
        return Answer(200, {"fields": [{"values": values}]})
    if path == ["bug"]:
        return create(bugs, request.body)
    if path[1] == "attachment":
        file = next(f for bug in bugs for f in bug["attachments"] if f["id"] == int(path[2]))
        file["is_obsolete"] = int(request.body["is_obsolete"])
        return Answer(200, {"attachments": [{"id": file["id"]}]})
    if int(path[1]) > len(bugs):
        return error(404, 101, f"Bug #{path[1]} does not exist.")
    if bugs[int(path[1]) - 1].get("restricted"):
        return error(401, 102, f"You are not authorized to access bug #{path[1]}.")
    return one_bug(bugs[int(path[1]) - 1], request, "".join(path[2:]))


serve(route, {"bugs": []})
