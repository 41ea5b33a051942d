def open(path, mode = "r"):
    if mode.startswith("r"):
        content = _read(path)
        return _object(read = lambda: content, close = lambda: None)
    _write(path, mode[0], "")
    return _object(write = lambda text: _write(path, "a", text), close = lambda: None)

def _request(url, data = None, headers = {}, method = None):
    return _object(url = url, data = data, headers = headers, method = method or ("GET" if data == None else "POST"))

def _urlopen(request, data = None):
    if type(request) == "string":
        request = _request(request, data)
    headers = ["%s: %s" % pair for pair in request.headers.items()]
    body = _send(request.method, request.url, request.data or "", *headers)
    return _object(read = lambda: body)

def _urlencode(fields):
    return "&".join([_quote(name) + "=" + _quote(str(value)) for name, value in fields.items()])

def sum(numbers):
    total = 0
    for number in numbers:
        total += number
    return total

json = _object(dumps = _json.encode, loads = _json.decode)
os = _object(listdir = _listdir, remove = _remove, path = _object(join = lambda *parts: "/".join(parts)))
subprocess = _object(run = lambda args: _object(returncode = _run(*args)))
sys = _object(argv = _argv)
urllib = _object(parse = _object(urlencode = _urlencode), request = _object(Request = _request, urlopen = _urlopen))
