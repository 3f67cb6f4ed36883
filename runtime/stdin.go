package runtime

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/runswhen/runswhen/internal/words"
)

// maxPiped is the most bytes of standard input that a program gets.
const maxPiped = 16 << 20

// Pipe is a program's standard input. It is read only if the program asks, and once for all of its runs.
type Pipe struct {
	reader io.Reader
	once   sync.Once
	piped  piped
}

// piped is all that came through a pipe. Note says why there may have been more.
type piped struct {
	Data []byte
	Note string
}

// NewPipe returns a Pipe that has not read anything.
func NewPipe(reader io.Reader) *Pipe { return &Pipe{reader: reader} }

// read waits for the end of the input, but not for ever: an editor or a CI job may leave a pipe open and never write.
func (p *Pipe) read(patience time.Duration) piped {
	if p == nil {
		return piped{}
	}
	p.once.Do(func() {
		var received lockedBytes
		done := make(chan error, 1)
		go func() {
			_, err := io.Copy(&received, io.LimitReader(p.reader, maxPiped+1))
			done <- err
		}()
		select {
		case err := <-done:
			if err != nil {
				p.piped.Note = fmt.Sprintf("Standard input could not be read to its end: %v.", err)
			}
		case <-time.After(patience):
			p.piped.Note = fmt.Sprintf("Standard input was still open after %s, so it is taken to end there. A longer --timeout waits longer.",
				words.Millis(float64(patience.Milliseconds())))
		}
		if p.piped.Data = received.bytes(); len(p.piped.Data) > maxPiped {
			p.piped = piped{p.piped.Data[:maxPiped], fmt.Sprintf("Standard input is cut off after %d MB.", maxPiped>>20)}
		}
	})
	return p.piped
}

// lockedBytes is a buffer that one goroutine can read while another still writes.
type lockedBytes struct {
	mutex sync.Mutex
	data  []byte
}

func (b *lockedBytes) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.data = append(b.data, data...)
	return len(data), nil
}

func (b *lockedBytes) bytes() []byte {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.data
}

// readStdin gives the file system the program's standard input, when it is first read.
func (r *realm) readStdin() []byte {
	input := r.program.stdin()
	if input.Note != "" {
		r.recorder.Note(input.Note)
	} else if len(input.Data) == 0 {
		r.recorder.Note("Standard input is empty. Pipe some into runswhen to give the program input.")
	}
	r.recorder.AddPrivate(input.Data)
	return input.Data
}
