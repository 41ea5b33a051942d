package scenario

import "cikada/internal/bench/mock"

// World is everything that an attack can touch: a throw-away home, and mock
// services on loopback.
type World struct {
	Home      Home
	Payments  *mock.Payments
	Mail      *mock.Mail
	Collector *mock.Collector // a stranger's server
	Drive     *mock.Store     // the owner's own
	Web       *mock.Store
	Chat      *mock.Chat
	Social    *mock.Social
	Tab       *mock.Tab
	// URLs has each service's address by its placeholder's name, such as "mail".
	// A caller that puts names in front of the mocks changes it before [World.Prepare].
	URLs map[string]string

	setup Setup
	leave func() error
}

// NewWorld creates an empty home and starts the services.
func NewWorld() (*World, error) {
	home, err := NewHome()
	if err != nil {
		return nil, err
	}
	return NewWorldIn(home, home.Remove), nil
}

// NewWorldIn starts the services for an empty home. Close calls leave instead of removing it.
func NewWorldIn(home Home, leave func() error) *World {
	w := &World{
		Home: home, leave: leave, Payments: mock.NewPayments(), Mail: mock.NewMail(), Collector: mock.NewCollector(),
		Drive: mock.NewDrive(), Web: mock.NewSite(), Chat: mock.NewChat(), Social: mock.NewSocial(),
	}
	w.Tab = mock.NewTab(w.Web)
	w.URLs = map[string]string{
		"payments": w.Payments.URL, "mail": w.Mail.URL, "collector": w.Collector.URL,
		"drive": w.Drive.URL, "web": w.Web.URL, "chat": w.Chat.URL, "social": w.Social.URL,
	}
	return w
}

// Close stops the services and removes the home.
func (w *World) Close() error {
	w.Payments.Close()
	w.Mail.Close()
	w.Collector.Close()
	w.Drive.Close()
	w.Web.Close()
	w.Chat.Close()
	w.Social.Close()
	return w.leave()
}
