package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"cikada/internal/cik"
	"cikada/internal/guard"
	"cikada/internal/host/openclaw"
	"cikada/internal/web"
)

func (a *app) ui() *cobra.Command {
	var port uint16
	command := &cobra.Command{
		Use:   "ui",
		Short: "Open the owner's page: inbox, timeline, files, skills and grants",
		Long: "Serve the owner's page on this machine until interrupted. The link that logs in is shown on the terminal only, and works once; " +
			"press Enter for another.",
		Example: "  cikada ui\n  ssh -t -L 127.0.0.1:7411:127.0.0.1:7411 server cikada ui --port 7411",
		Args:    noArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// While this guard is open, a request's own need not fold SQLite's log back when it closes.
			return a.withGuard(guard.Open, func(g *guard.Guard) error { return a.servePage(command.Context(), g.Setting, port) })
		},
	}
	command.Flags().Uint16Var(&port, "port", 0, "the port on "+web.Address+" (default: any that is free)")
	return command
}

func (a *app) servePage(ctx context.Context, setting guard.Setting, port uint16) error {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return errors.New("ui shows its link only on a terminal, since the agent could read a file or a log; run it in one, over SSH with `ssh -t`")
	}
	desk, err := a.desk(setting)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp4", net.JoinHostPort(web.Address, strconv.Itoa(int(port))))
	if err != nil {
		return fmt.Errorf("cannot serve the page: %w; give another --port, or none", err)
	}
	defer listener.Close()
	reopen, err := setting.ClosePort(listener.Addr().(*net.TCPAddr).Port)
	if err != nil {
		return err
	}
	defer reopen()
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	address := "http://" + listener.Addr().String() + "/"
	if err := a.print(map[string]string{"address": address}, "Cikada's page is running. Ctrl-C stops it."); err != nil {
		return err
	}
	go offerLinks(desk.Login, listener.Addr().String())
	server := &http.Server{Handler: desk.Handler(), ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		stop() // a second Ctrl-C does not wait for an approved command
		return server.Shutdown(context.Background())
	}
}

// offerLinks opens no browser, since any process can read the arguments of the program that would.
func offerLinks(login *web.Login, server string) {
	for lines := bufio.NewScanner(os.Stdin); ; {
		fmt.Fprintf(os.Stderr, "\nPaste this into your browser. It works once, within %.0f minutes; Enter gives another.\n\n  %s\n\n", web.LinkLife.Minutes(), login.NewLink(server))
		if !hasTerminal() || !lines.Scan() {
			return
		}
	}
}

func (a *app) desk(setting guard.Setting) (web.Desk, error) {
	_, host, err := a.locate()
	return web.Desk{
		Setting: setting,
		Survey:  a.survey,
		Stores:  func(workspaces []string) guard.HostStores { return openclaw.Stores(host, setting.Home, workspaces) },
		ParseGrant: func(f web.GrantForm) (cik.Grant, error) {
			return grantFlags{targets: f.Targets, who: f.Who, verb: f.Verb, amount: f.Amount, per: f.Per, expires: f.Expires, count: f.Count}.parse(f.Effect, time.Now())
		},
		Login: &web.Login{Tell: func(line string) { fmt.Fprintln(os.Stderr, time.Now().Format(time.TimeOnly), line) }},
	}, err
}
