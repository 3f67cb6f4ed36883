package trace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// Read decodes a saved file, which is either a trace or an exploration. Every ID in the result is in its table.
func Read(data []byte) (*Trace, *Exploration, error) {
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		return nil, nil, errors.New("it is a page, which a browser opens; only --format json can be read again")
	}
	var kind struct {
		Version                      int
		Steps, Outcomes, TraceEvents json.RawMessage
	}
	switch err := json.Unmarshal(data, &kind); {
	case err != nil:
		return nil, nil, fmt.Errorf("it is not the JSON of a trace: %w", err)
	case kind.Version > Version:
		return nil, nil, fmt.Errorf("it has version %d of the format, and this runswhen reads version %d; upgrade runswhen", kind.Version, Version)
	case kind.TraceEvents != nil:
		return nil, nil, errors.New("it is for Perfetto, which opens it; only --format json can be read again")
	case kind.Outcomes != nil:
		exploration := &Exploration{}
		return nil, exploration, decode(data, exploration)
	case kind.Version == 0 || kind.Steps == nil:
		return nil, nil, errors.New("it is neither a trace nor an exploration")
	}
	t := &Trace{}
	return t, nil, decode(data, t)
}

func decode(data []byte, into interface{ check() error }) error {
	err := json.Unmarshal(data, into)
	if err == nil {
		err = into.check()
	}
	if err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	return nil
}

func (e *Exploration) check() error {
	if len(e.Outcomes) == 0 {
		return errors.New("it has no outcome")
	}
	for _, outcome := range e.Outcomes {
		if outcome.Trace != nil {
			if err := outcome.Trace.check(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Trace) check() error {
	if t.End == EndLimit && t.Limit == nil {
		return errors.New("a limit ended it, but it does not say which")
	}
	jobs, listeners := len(t.Jobs), len(t.Listeners)
	tables := map[StepKind]int{
		StepRegister: jobs, StepQueue: jobs, StepRun: jobs, StepDone: jobs, StepCancel: jobs,
		StepOutput: len(t.Output), StepBlock: len(t.Blocks), StepRace: len(t.Races),
		StepListen: listeners, StepUnlisten: listeners, StepNote: len(t.Notes), StepError: len(t.Errors),
	}
	outputs := int32(0)
	for i, step := range t.Steps {
		if step.Kind == StepOutput {
			outputs++
		}
		if size, refers := tables[step.Kind]; refers && (step.Ref < 1 || int(step.Ref) > size) || int(outputs) > len(t.Output) {
			return fmt.Errorf("step %d refers to %s %d, which it does not have", i+1, step.Kind, step.Ref)
		}
	}
	return checkIDs(reflect.ValueOf(t), map[reflect.Type]int{
		reflect.TypeFor[SiteID](): len(t.Sites), reflect.TypeFor[JobID](): jobs, reflect.TypeFor[BlockID](): len(t.Blocks),
		reflect.TypeFor[ScopeID](): len(t.Scopes), reflect.TypeFor[ObjectID](): len(t.Objects),
	})
}

// checkIDs checks every ID within a value against the size of its table.
func checkIDs(value reflect.Value, sizes map[reflect.Type]int) (err error) {
	switch value.Kind() {
	case reflect.Pointer:
		return checkIDs(value.Elem(), sizes)
	case reflect.Slice:
		for i := 0; i < value.Len() && err == nil; i++ {
			err = checkIDs(value.Index(i), sizes)
		}
	case reflect.Struct:
		for i := 0; i < value.NumField() && err == nil; i++ {
			err = checkIDs(value.Field(i), sizes)
		}
	case reflect.Int32:
		if size, isID := sizes[value.Type()]; isID && (value.Int() < 0 || value.Int() > int64(size)) {
			return fmt.Errorf("it has the %s %d, but only %d entries in that table", value.Type().Name(), value.Int(), size)
		}
	default:
	}
	return err
}
