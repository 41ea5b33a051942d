package effect

import (
	"cmp"
	"slices"
	"strings"

	"cikada/internal/cik"
	"cikada/internal/shell"
)

// database reads the statements that a database's client is given.
func (c *call) database(cmd shell.Command) {
	switch name := cmd.Name(); name {
	case "sqlite3", "duckdb":
		c.databaseFile(cmd)
	case "psql":
		args := shell.ParseArgs(cmd.Args[1:], "-c -d -f -F -h -o -p -P -U -v --command --dbname --file --host --port --set --username")
		texts := append(args.Values("-c", "--command"), cmd.Stdin)
		for _, file := range args.Values("-f", "--file") {
			texts = append(texts, fileArgument(cmd, file))
		}
		to := serverOf(args, cmp.Or(args.Last("-h", "--host"), c.variable(cmd, "PGHOST")), cmp.Or(args.Last("-p", "--port"), "5432"))
		c.atServer(to, "postgres", sqlEffects(c.fillInput(strings.Join(texts, "\n;"))))
	case "mysql", "mariadb":
		args := shell.ParseArgs(withoutMySQLPassword(cmd.Args[1:]), "-D -e -h -P -S -u --database --execute --host --port --user")
		to := serverOf(args, args.Last("-h", "--host"), cmp.Or(args.Last("-P", "--port"), "3306"))
		c.atServer(to, "mysql", sqlEffects(c.fillInput(strings.Join(append(args.Values("-e", "--execute"), cmd.Stdin), "\n;"))))
	default:
		args := shell.ParseArgs(cmd.Args[1:], "-p -u --eval --host --password --port --username")
		code := readSource(c.fillInput(strings.Join(args.Values("--eval"), "\n")+cmd.Stdin), "//", `"'`).code
		for _, method := range []string{"drop", "dropDatabase", "deleteMany", "remove"} {
			if strings.Contains(code, "."+method+"(") {
				to := serverOf(args, args.Last("--host"), cmp.Or(args.Last("--port"), "27017"))
				c.atServer(to, "mongodb", []cik.Effect{{Kind: cik.Delete, Verb: method, Count: 1, Unbounded: true}})
			}
		}
	}
}

// withoutMySQLPassword drops -p, whose value is optional and joined to it, and would be read as more options.
func withoutMySQLPassword(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.HasPrefix(word, "-p") })
}

func serverOf(args shell.Args, host, port string) destination {
	for _, word := range slices.Concat(args.Operands, args.Values("-d", "--dbname")) {
		if strings.Contains(word, "://") {
			u := parseURL(word)
			return newDestination(u.Hostname(), cmp.Or(u.Port(), port))
		}
	}
	if host == "" || strings.HasPrefix(host, "/") {
		return destination{}
	}
	return newDestination(host, port)
}

// atServer adds the connection to what is done over it, so that one approval covers both.
func (c *call) atServer(to destination, service string, effects []cik.Effect) {
	c.Outside = true
	for _, e := range effects {
		e.Service, e.Host = service, to.String()
		e.Local = e.Kind == cik.Configure && e.Host == "" // or an approval would lift the sandbox
		c.add(e)
	}
	if len(effects) > 0 && to.name != "" && !to.isLoopback() {
		c.add(c.streamEffects(to)...)
	}
}

// databaseFile reports only the loss of whole tables: the rest is an edit of a file, which the journal can undo.
func (c *call) databaseFile(cmd shell.Command) {
	var words []string
	for i, word := range cmd.Args[1:] {
		if !strings.HasPrefix(word, "-") && !oneOf(cmd.Args[i], "-separator -nullvalue -init") {
			words = append(words, word)
		}
	}
	if len(words) == 0 || words[0] == ":memory:" || strings.HasPrefix(words[0], "/tmp/") && !strings.HasPrefix(words[0], c.Home+"/") {
		return
	}
	for _, e := range sqlEffects(c.fillInput(strings.Join(append(words[1:], cmd.Stdin), "\n;"))) {
		if e.Kind == cik.Delete && e.Unbounded && e.Verb != deleteRows && e.Verb != "update" {
			e.Service = "sqlite"
			c.add(e)
		}
	}
}
