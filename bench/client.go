package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/textproto"
	"os/exec"
	"strconv"
	"strings"
)

type object = map[string]any

type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  json.RawMessage `json:"error"`
}

// client talks to a language server from one goroutine, so that no scheduling of its own is in the times.
type client struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *textproto.Reader
	lastID int
}

func startServer(dir string, command []string) *client {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	c := &client{cmd: cmd, in: must(cmd.StdinPipe()), out: textproto.NewReader(bufio.NewReader(must(cmd.StdoutPipe())))}
	check(cmd.Start())
	return c
}

func (c *client) send(body object) {
	body["jsonrpc"] = "2.0"
	encoded := must(json.Marshal(body))
	must(fmt.Fprintf(c.in, "Content-Length: %d\r\n\r\n%s", len(encoded), encoded))
}

func (c *client) notify(method string, params object) {
	c.send(object{"method": method, "params": params})
}

// await reads until a message is wanted. It answers the server's own requests with nothing.
func (c *client) await(wanted func(message) bool) message {
	for {
		body := make([]byte, must(strconv.Atoi(must(c.out.ReadMIMEHeader()).Get("Content-Length"))))
		must(io.ReadFull(c.out.R, body))
		var received message
		check(json.Unmarshal(body, &received))
		switch {
		case wanted(received):
			return received
		case received.Method == "workspace/configuration":
			c.send(object{"id": received.ID, "result": []any{nil}})
		case received.Method != "" && received.ID != nil:
			c.send(object{"id": received.ID, "result": nil})
		}
	}
}

func (c *client) call(method string, params object) json.RawMessage {
	c.lastID++
	c.send(object{"id": c.lastID, "method": method, "params": params})
	reply := c.await(func(m message) bool { return m.Method == "" && string(m.ID) == strconv.Itoa(c.lastID) })
	if reply.Error != nil {
		log.Fatalf("%s: %s: %s", c.cmd, method, reply.Error)
	}
	return reply.Result
}

// memory is the resident size of the server or, where it is only a launcher, of its largest child.
func (c *client) memory() (largest int64) {
	pid := strconv.Itoa(c.cmd.Process.Pid)
	for line := range strings.Lines(output(".", "ps", "-A", "-o", "pid=,ppid=,rss=")) {
		if fields := strings.Fields(line); fields[0] == pid || fields[1] == pid {
			largest = max(largest, must(strconv.ParseInt(fields[2], 10, 64))<<10)
		}
	}
	return largest
}

func (c *client) stop() {
	check(c.in.Close())
	go func() { _, _ = io.Copy(io.Discard, c.out.R) }()
	_ = c.cmd.Wait() // A server may take the closed input for an error.
}
