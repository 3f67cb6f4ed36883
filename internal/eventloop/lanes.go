package eventloop

import (
	"cmp"
	"container/heap"
	"slices"
)

// lane is a queue whose order the host fixes: the timers of one duration, or the tasks of one source.
type lane struct {
	queue
	key   laneKey
	first *Job
	index int
}

// laneKey names a lane. A job whose order is tied to no other's has its ID in alone.
type laneKey struct {
	source   string
	duration float64
	alone    int
}

// lanes is a heap of lanes, none of them empty, by the time at which their first jobs are usually ready.
type lanes struct {
	heap  []*lane
	byKey map[laneKey]*lane
}

func (s *lanes) add(key laneKey, job *Job) {
	if existing := s.byKey[key]; existing != nil {
		job.schedule.lane = existing
		existing.push(job)
		return
	}
	created := &lane{key: key, first: job}
	job.schedule.lane = created
	created.push(job)
	if key.alone == 0 {
		if s.byKey == nil {
			s.byKey = map[laneKey]*lane{}
		}
		s.byKey[key] = created
	}
	heap.Push(s, created)
}

// update restores the heap after a job of the lane has started or been cancelled.
func (s *lanes) update(changed *lane) {
	first := changed.head()
	switch {
	case first == nil:
		heap.Remove(s, changed.index)
		delete(s.byKey, changed.key)
		changed.first = nil
	case first != changed.first:
		changed.first = first
		heap.Fix(s, changed.index)
	}
}

// heads appends the first jobs of at most limit lanes, beginning with the one that is usually earliest.
func (s *lanes) heads(jobs []*Job, limit int) []*Job {
	for _, each := range s.heap[:min(limit, len(s.heap))] {
		jobs = append(jobs, each.first)
	}
	return jobs
}

func (s *lanes) Len() int           { return len(s.heap) }
func (s *lanes) Less(i, j int) bool { return byReadiness(s.heap[i].first, s.heap[j].first) < 0 }

func (s *lanes) Swap(i, j int) {
	s.heap[i], s.heap[j] = s.heap[j], s.heap[i]
	s.heap[i].index, s.heap[j].index = i, j
}

func (s *lanes) Push(item any) {
	added := item.(*lane)
	added.index = len(s.heap)
	s.heap = append(s.heap, added)
}

func (s *lanes) Pop() any {
	last := s.heap[len(s.heap)-1]
	s.heap = s.heap[:len(s.heap)-1]
	return last
}

func byReadiness(a, b *Job) int {
	if a.ReadyAt != b.ReadyAt {
		return cmp.Compare(a.ReadyAt, b.ReadyAt)
	}
	return cmp.Or(cmp.Compare(a.schedule.started, b.schedule.started), a.ID-b.ID)
}

// arrivals is a heap of the jobs that the observer has not yet seen become ready.
type arrivals []arrival

// arrival repeats its job's time and ID, so that sorting many follows no pointers.
type arrival struct {
	at  float64
	id  int
	job *Job
}

func (a arrivals) Len() int { return len(a) }
func (a arrivals) Less(i, j int) bool {
	return a[i].at < a[j].at || a[i].at == a[j].at && a[i].id < a[j].id
}
func (a arrivals) Swap(i, j int) { a[i], a[j] = a[j], a[i] }

// Push takes a *Job, and Pop returns one.
func (a *arrivals) Push(item any) {
	job := item.(*Job)
	if len(*a) == cap(*a) {
		*a = slices.Grow(*a, len(*a)) // append grows a long slice by only a quarter
	}
	*a = append(*a, arrival{job.ReadyAt, job.ID, job})
}

func (a *arrivals) Pop() any {
	last := &(*a)[len(*a)-1]
	job := last.job
	last.job, *a = nil, (*a)[:len(*a)-1]
	return job
}
