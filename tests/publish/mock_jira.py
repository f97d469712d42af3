"""Jira's issues, after its REST reference. It is Data Center, unless a test sets `cloud`."""

import base64
import re

from mock_server import TOKEN, Answer, Json, Request, now, serve

TRANSITIONS = [{"id": "11", "to": {"statusCategory": {"key": "indeterminate"}}},
               {"id": "21", "to": {"statusCategory": {"key": "new"}}},
               {"id": "31", "to": {"statusCategory": {"key": "done"}}}]


def create(issues: list[Json], fields: Json) -> Answer:
    if fields.get("issuetype") != {"name": "Bug"}:
        return Answer(400, {"errorMessages": [], "errors": {"issuetype": "Specify a valid type"}})
    if len(fields["description"]) > 32767:
        return Answer(400, {"errorMessages": [], "errors": {"description": "Too long"}})
    issues.append({"key": f"MESH-{len(issues) + 1}", "fields": {
        "resolution": None, "comment": {"comments": []}, "attachment": [], **fields}})
    return Answer(201, {"key": issues[-1]["key"]})


def change(fields: Json, request: Request, part: str) -> Answer:
    if part == "comment":
        fields["comment"]["comments"].append({"id": "1", **request.body})
    elif part == "transitions":
        is_done = request.body["transition"]["id"] == "31"
        fields.update(resolution={"name": "Done"} if is_done else None, resolutiondate=now())
    elif part == "attachments":
        if request.headers.get("x-atlassian-token") != "no-check":
            return Answer(403, "XSRF check failed")
        name = re.findall(r'name="file"; filename="(.*?)"', request.body["raw"])[0]
        fields["attachment"].append({"id": name, "filename": name})
    else:
        fields.update(request.body.get("fields", {}))
        for each in request.body.get("update", {}).get("labels", []):
            fields["labels"].append(each["add"])
    return Answer(204, "")


def route(state: Json, request: Request) -> Answer:
    issues = state["issues"]
    basic = "Basic " + base64.b64encode(f"me@example.org:{TOKEN}".encode()).decode()
    if request.headers.get("authorization") != (basic if state.get("cloud") else f"Bearer {TOKEN}"):
        return Answer(401, {"errorMessages": ["You are not authenticated."]})
    path = request.path.removeprefix("/rest/api/2/").split("/")
    if path[0] == "search":
        if bool(state.get("cloud")) != (path == ["search", "jql"]):
            return Answer(410 if state.get("cloud") else 404, {"errorMessages": ["Not here."]})
        labels = set(re.findall(r'"(.*?)"', request.query["jql"][0].split("labels in")[1]))
        return Answer(200, {"issues": [{"key": issue["key"]} for issue in issues
                                       if labels & set(issue["fields"]["labels"])]})
    if path == ["issue"]:
        return create(issues, request.body["fields"])
    if path[0] == "attachment":
        for fields in (issue["fields"] for issue in issues):
            fields["attachment"] = [file for file in fields["attachment"] if file["id"] != path[1]]
        return Answer(204, "")
    issue = next((issue for issue in issues if issue["key"] == path[1]), None)
    if issue is None:
        return Answer(404, {"errorMessages": ["Issue does not exist"]})
    if request.method == "GET":
        return Answer(200, {"transitions": TRANSITIONS} if path[2:] else issue)
    return change(issue["fields"], request, "".join(path[2:]))


serve(route, {"issues": []})
