package lsp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/lint"
	"github.com/runswhen/runswhen/project/program"
	"github.com/runswhen/runswhen/project/workspace"
	"github.com/runswhen/runswhen/report"
)

const (
	commandTrace   = "runswhen.trace"
	commandExplain = "runswhen.explain"
	commandRecord  = "runswhen.record"
	commandDetail  = "runswhen.detail"
	methodHost     = "runswhen/host"
)

// mostWrites ends `while (true) console.log(n++)` before its output fills the memory of a server that lives on.
const mostWrites = 100_000

// commands are described in docs/language-server.md.
var commands = map[string]func(*invocation) (any, error){
	commandTrace:       (*invocation).trace,
	"runswhen.explore": (*invocation).explore,
	"runswhen.replay":  (*invocation).replay,
	"runswhen.order":   (*invocation).order,
	"runswhen.stop":    (*invocation).stop,
	"runswhen.clear":   (*invocation).clear,
	"runswhen.host":    (*invocation).host,
	commandRecord:      (*invocation).record,
	"runswhen.targets": (*invocation).listTargets,
	"runswhen.outcome": (*invocation).chooseOutcome,
	commandDetail:      (*invocation).toggleDetail,
	commandExplain:     (*invocation).explain,
}

// arguments is the one argument of every command. Each reads the members that it needs.
type arguments struct {
	URI      uri.URI  `json:"uri,omitzero"`
	Host     string   `json:"host,omitzero"`
	Clicks   []string `json:"clicks,omitzero"`
	Requests []struct {
		Request string   `json:"request"`
		Headers []string `json:"headers"`
		Body    string   `json:"body"`
	} `json:"requests,omitzero"`
	Calls []string `json:"calls,omitzero"`
	// Template is for the client alone: a call for the user to fill in.
	Template string `json:"template,omitzero"`
	Choices  []int  `json:"choices,omitzero"`
	Explore  bool   `json:"explore,omitzero"`
	Function string `json:"function,omitzero"`
	Rule     string `json:"rule,omitzero"`
	Target   string `json:"target,omitzero"`
	ID       int    `json:"id,omitzero"`
	// Line and Outcome count from 1.
	Line    int `json:"line,omitzero"`
	Outcome int `json:"outcome,omitzero"`
}

func newCommand(title, name string, args arguments) protocol.Command {
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{raw(args)}}
}

// invocation is one use of a command. It starts in the order of the client's messages,
// so that a stop or a cancellation that follows it finds it.
type invocation struct {
	*server
	arguments
	current *state
	request jsonrpc2.ID
	// progressToken is the client's own, or nil.
	progressToken protocol.ProgressToken
	// release lets later messages be handled. A command calls it before anything that takes time.
	release func()
}

func (s *server) executeCommand(current *state, req *jsonrpc2.Request, release func()) (any, error) {
	params, err := decode[protocol.ExecuteCommandParams](req.Params())
	if err != nil {
		return nil, err
	}
	command := commands[params.Command]
	if command == nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "there is no command %q", params.Command)
	}
	call := &invocation{server: s, current: current, request: req.ID(), progressToken: params.WorkDoneToken, release: release}
	if len(params.Arguments) > 0 {
		args, err := decode[arguments](params.Arguments[0])
		if err != nil {
			return nil, err
		}
		call.arguments = *args
	}

	result, err := command(call)
	// A client that cannot refresh hints is a plain one, which may do nothing with a command's failure.
	// This comes after the end of the progress report, which would wipe it from a status line.
	if err != nil && !s.client.refreshesHints && !errors.Is(err, protocol.ErrRequestCancelled) {
		s.show(protocol.MessageTypeError, err.Error())
	}
	if _, hasCode := errors.AsType[*jsonrpc2.Error](err); err != nil && !hasCode {
		return nil, failed("%v", err)
	}
	if err != nil {
		return nil, err
	}
	// The results are those of the command line, so they are encoded as it does.
	var encoded bytes.Buffer
	err = report.JSON(&encoded, result)
	return jsonrpc2.RawMessage(bytes.TrimSpace(encoded.Bytes())), err
}

func (c *invocation) document() (*document, error) {
	if doc := c.current.documents[c.URI]; doc != nil {
		return doc, nil
	}
	return nil, failed("%q is not an open document", c.URI)
}

// snapshot is that of the document, which must be open.
func (c *invocation) snapshot() *workspace.Snapshot {
	return c.current.snapshotOf(c.current.documents[c.URI])
}

// program gives the document as it is now, with the host and the inputs that the arguments name.
func (c *invocation) program(snapshot *workspace.Snapshot) (_ *program.Program, err error) {
	doc := c.current.documents[c.URI]
	options := program.Options{Host: doc.host, Choices: c.Choices, Timeout: c.current.settings.timeout(), MostWrites: mostWrites}
	if c.Host != "" {
		if options.Host, err = parseHost(c.Host); err != nil {
			return nil, err
		}
	}
	if options.Inputs, err = c.inputs(); err != nil {
		return nil, err
	}
	for _, text := range c.Calls {
		call, err := program.ParseCall(text)
		if err != nil {
			return nil, err
		}
		options.Calls = append(options.Calls, call)
	}
	return program.New(snapshot, doc.buffer.File, options)
}

func (c *invocation) inputs() (inputs []eventloop.Input, err error) {
	for _, click := range c.Clicks {
		input, clickError := program.ParseClick(click)
		inputs, err = append(inputs, input), cmp.Or(err, clickError)
	}
	for _, request := range c.Requests {
		input, requestError := program.ParseRequest(request.Request)
		input.Body = request.Body
		for _, header := range request.Headers {
			requestError = cmp.Or(requestError, program.AddHeader(&input, header))
		}
		// A form has a field for the body alone, and a server's JSON parser goes by this header.
		if len(request.Headers) == 0 && strings.ContainsAny(request.Body, "{[") && json.Valid([]byte(request.Body)) {
			input.Headers = [][2]string{{"content-type", "application/json"}}
		}
		inputs, err = append(inputs, input), cmp.Or(err, requestError)
	}
	return inputs, err
}

// hostInfo is the result of runswhen.host, and the parameters of runswhen/host.
type hostInfo struct {
	URI    uri.URI     `json:"uri"`
	Host   syntax.Host `json:"host"`
	Reason string      `json:"reason"`
	Chosen bool        `json:"chosen"`
}

func (v *view) hostInfo() hostInfo {
	return hostInfo{v.uri, v.environment().Host, v.environment().Reason, v.host != ""}
}

func parseHost(name string) (syntax.Host, error) {
	if name == "auto" {
		return "", nil
	}
	return program.ParseHost(name)
}

func (c *invocation) host() (any, error) {
	if _, err := c.document(); err != nil {
		return nil, err
	}
	current := c.current
	if c.Host != "" {
		host, err := parseHost(c.Host)
		if err != nil {
			return nil, err
		}
		current = c.update(func(next *state) {
			next.amend(c.URI, func(doc *document) { doc.host = host })
		})
		c.refreshHints()
	}
	c.release()
	return c.view(current, c.URI).hostInfo(), nil
}

func (c *invocation) explain() (any, error) {
	rule, err := lint.FindRule(c.Rule)
	if err != nil {
		return nil, err
	}
	c.release()
	c.showText(pageName(rule), rule.Page)
	return rule.Page, nil
}
