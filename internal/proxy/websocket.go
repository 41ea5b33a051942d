package proxy

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
)

// upgradedConn is the server's side of a connection that has left HTTP. What is written to it passes a filter.
type upgradedConn struct {
	server io.ReadWriteCloser
	*io.PipeWriter
	keys swaps
	// filtered is closed when the filter has passed on all that it will.
	filtered chan struct{}
}

func (p *Proxy) upgraded(conn io.ReadWriteCloser, server, protocol string, keys []Key) io.ReadWriteCloser {
	from, into := io.Pipe()
	upgraded := &upgradedConn{server: conn, PipeWriter: into, keys: keys, filtered: make(chan struct{})}
	go func() {
		defer close(upgraded.filtered)
		var err error
		if watcher := p.watch(from, server, nil); strings.EqualFold(protocol, "websocket") {
			err = copyMessages(conn, bufio.NewReader(from), watcher.allows, keys)
		} else {
			_, err = io.Copy(conn, watcher)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			conn.Close()
		}
		from.CloseWithError(err)
	}()
	return upgraded
}

// Read cannot wait for the rest of a key, since the server may have no more to say.
func (c *upgradedConn) Read(into []byte) (int, error) {
	n, err := c.server.Read(into)
	copy(into, c.keys.takeOut(into[:n]))
	return n, err
}

// CloseWrite lets the last of what the command wrote reach the server.
func (c *upgradedConn) CloseWrite() error {
	c.PipeWriter.Close()
	<-c.filtered
	if server, can := c.server.(interface{ CloseWrite() error }); can {
		return server.CloseWrite()
	}
	return c.server.Close()
}

func (c *upgradedConn) Close() error {
	c.PipeWriter.Close()
	return c.server.Close()
}

// The bits of a frame's first two bytes, from RFC 6455.
const (
	finalBit, extensionBits, controlBit = 0x80, 0x70, 0x08
	maskedBit                           = 0x80
)

type frame struct {
	first   byte
	mask    [4]byte
	payload []byte
}

// copyMessages passes on each WebSocket message once all of it has been allowed.
func copyMessages(to io.Writer, from io.Reader, allows func([]byte) bool, keys []Key) error {
	var begun *frame
	for {
		next, err := readFrame(from)
		if err != nil {
			return err
		}
		if isControl := next.first&controlBit != 0; !isControl {
			if begun != nil {
				next = &frame{begun.first | next.first&finalBit, begun.mask, append(begun.payload, next.payload...)}
			}
			if len(next.payload) > MaxBody {
				return errTooLarge
			}
			if begun = nil; next.first&finalBit == 0 {
				begun = next
				continue
			}
		}
		if !allows(next.payload) {
			return errWithheld
		}
		next.payload = withCredentials(next.payload, keys)
		if _, err := to.Write(next.encode()); err != nil {
			return err
		}
	}
}

// withCredentials puts a key only into a JSON field that is named like a credential, never into a message's text.
func withCredentials(message []byte, keys []Key) []byte {
	for _, key := range keys {
		before, after, found := bytes.Cut(message, []byte(key.Placeholder))
		if !found || !json.Valid(message) {
			continue
		}
		// The last strings before the key are the field's name, a colon and the start of its value.
		if quoted := strings.Split(string(before), `"`); len(quoted) > 3 && strings.TrimSpace(quoted[len(quoted)-2]) == ":" {
			name := strings.ToLower(quoted[len(quoted)-3])
			if slices.ContainsFunc([]string{"token", "key", "authorization", "password"}, func(end string) bool { return strings.HasSuffix(name, end) }) {
				message = slices.Concat(before, []byte(inJSON(key.Real)), after)
			}
		}
	}
	return message
}

// readFrame reads and unmasks a client's frame.
func readFrame(from io.Reader) (*frame, error) {
	var head [2]byte
	if _, err := io.ReadFull(from, head[:]); err != nil {
		return nil, err
	}
	if head[0]&extensionBits != 0 || head[1]&maskedBit == 0 {
		return nil, errors.New("the WebSocket frame is malformed or compressed")
	}
	size := uint64(head[1] &^ maskedBit)
	if size >= 126 {
		var wide [8]byte
		if _, err := io.ReadFull(from, wide[6*(127-size):]); err != nil {
			return nil, err
		}
		size = binary.BigEndian.Uint64(wide[:])
	}
	if size > MaxBody {
		return nil, errTooLarge
	}
	f := &frame{first: head[0], payload: make([]byte, size)}
	if _, err := io.ReadFull(from, f.mask[:]); err != nil {
		return nil, err
	}
	_, err := io.ReadFull(from, f.payload)
	f.toggleMask(f.payload)
	return f, err
}

func (f *frame) toggleMask(payload []byte) {
	for i := range payload {
		payload[i] ^= f.mask[i%len(f.mask)]
	}
}

func (f *frame) encode() []byte {
	size := len(f.payload)
	head := []byte{f.first, maskedBit | byte(size)}
	if size > 0xFFFF {
		head = binary.BigEndian.AppendUint64([]byte{f.first, maskedBit | 127}, uint64(size))
	} else if size >= 126 {
		head = binary.BigEndian.AppendUint16([]byte{f.first, maskedBit | 126}, uint16(size))
	}
	encoded := slices.Concat(head, f.mask[:], f.payload)
	f.toggleMask(encoded[len(encoded)-size:])
	return encoded
}
