package web

import (
	"context"
	"encoding/json"
	"net/http"

	"cikada/internal/guard"
)

const (
	jsonType   = "application/json"
	maxRequest = 1 << 20
)

// call makes a handler of work. The home is opened for each request, so that it sees the settings as they are now.
func call[In, Out any](setting guard.Setting, work func(context.Context, *guard.Guard, In) (Out, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked In
		if !decode(w, r, &asked) {
			return
		}
		g, err := guard.Open(setting)
		if err != nil {
			refuse(w, http.StatusServiceUnavailable, err.Error())
			return
		}
		defer g.Close()
		// A tab that closes must not leave an erasure half done.
		answer, err := work(context.WithoutCancel(r.Context()), g, asked)
		if err != nil {
			refuse(w, http.StatusUnprocessableEntity, err.Error())
			return
		}
		reply(w, http.StatusOK, answer)
	})
}

func decode(w http.ResponseWriter, r *http.Request, into any) bool {
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err != nil {
		refuse(w, http.StatusBadRequest, "the request cannot be read: "+err.Error())
	}
	return err == nil
}

func reply(w http.ResponseWriter, status int, answer any) {
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // the browser has gone
}

func refuse(w http.ResponseWriter, status int, why string) {
	reply(w, status, map[string]string{"error": why})
}
