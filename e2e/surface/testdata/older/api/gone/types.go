package gone

type Gadget struct{}
