"""GitHub Enterprise Server's issues, after its REST reference.

Pages hold two items. Search knows only the issues that a test has set `indexed` on.
"""

import re
import urllib.parse

from mock_server import TOKEN, Answer, Json, Request, now, serve

LIMITS = {"title": 256, "body": 65536}


def page(request: Request, items: list[Json]) -> Answer:
    number = int(request.query.get("page", ["1"])[0])
    answer = Answer(200, items[2 * number - 2:2 * number])
    if len(items) > 2 * number:
        query = urllib.parse.urlencode({**request.query, "page": [str(number + 1)]}, doseq=True)
        url = f"{request.origin}{request.path}?"
        answer.headers["Link"] = f'<{url}page=1>; rel="first", <{url}{query}>; rel="next"'
    return answer


def shown(request: Request, issue: Json) -> Json:
    kind = "pull" if "pull_request" in issue else "issues"
    return {**issue, "comments": len(issue["comments"]),
            "html_url": f"{request.origin}/{issue['repo']}/{kind}/{issue['number']}"}


def checked(fields: Json) -> Json:
    for name, limit in LIMITS.items():
        if len(fields.get(name, "")) > limit:
            error = {"resource": "Issue", "field": name, "code": "custom",
                     "message": f"{name} is too long (maximum is {limit} characters)"}
            raise Answer(422, {"message": "Validation Failed", "errors": [error]})
    return fields


def search(issues: list[Json], request: Request) -> Answer:
    word, repo, *qualifiers = request.query["q"][0].split()
    if "is:issue" not in qualifiers:
        return Answer(422, {"message": "Query must include 'is:issue' or 'is:pull-request'"})
    answer = page(request, [
        shown(request, issue) for issue in issues
        if issue.get("indexed") and repo == f"repo:{issue['repo']}"
        and any(word in (text["body"] or "") for text in [issue, *issue["comments"]])])
    answer.body = {"incomplete_results": False, "items": answer.body}
    return answer


def one_issue(issue: Json, request: Request, comments: bool) -> Answer:
    if comments and request.method == "GET":
        return page(request, issue["comments"])
    if comments:
        number = 100 * issue["number"] + len(issue["comments"])
        issue["comments"].append({"id": number, **checked(request.body)})
        return Answer(201, issue["comments"][-1])
    issue.update(checked(request.body))
    if "state" in request.body:
        issue["closed_at"] = now() if issue["state"] == "closed" else None
    return Answer(200, shown(request, issue))


def route(state: Json, request: Request) -> Answer:
    issues = state["issues"]
    if request.headers.get("authorization") != f"Bearer {TOKEN}":
        return Answer(401, {"message": "Bad credentials"})
    if request.path == "/api/v3/search/issues":
        return search(issues, request)
    if request.path.startswith("/api/v3/repos/acme/old"):
        renamed = {"Location": request.origin + request.path.replace("acme/old", "acme/mesh")}
        return Answer(301 if request.method == "GET" else 307, {"message": "Moved"}, renamed)
    if named := re.fullmatch(r"/api/v3/repos/(acme/(?:mesh|core))", request.path):
        return Answer(200, {"full_name": named[1]})
    match = re.fullmatch(r"/api/v3/repos/(acme/(?:mesh|core))/issues/?(.*)", request.path)
    if not match:
        return Answer(404, {"message": "Not Found"})
    repo, rest = match[1], match[2].split("/")
    if rest == [""] and request.method == "POST":
        issues.append({"number": len(issues) + 1, "repo": repo, "state": "open", "comments": [],
                       "created_at": now(), **checked(request.body)})
        return Answer(201, shown(request, issues[-1]))
    if rest == [""]:
        states = ["open", "closed"] if request.query.get("state") == ["all"] else ["open"]
        return page(request, [shown(request, issue) for issue in reversed(issues)
                              if issue["repo"] == repo and issue["state"] in states])
    if rest[0] == "comments":
        comment = next(c for issue in issues for c in issue["comments"] if c["id"] == int(rest[1]))
        comment.update(checked(request.body))
        return Answer(200, comment)
    issue = next((issue for issue in issues if issue["number"] == int(rest[0])), None)
    if issue is None or issue["repo"] == "deleted":
        return Answer(410, {"message": "This issue was deleted"})
    if issue["repo"] != repo:
        moved = {"Location": request.origin + request.path.replace(repo, issue["repo"])}
        return Answer(301 if request.method == "GET" else 307, {"message": "Moved"}, moved)
    return one_issue(issue, request, comments=rest[1:] == ["comments"])


serve(route, {"issues": []})
