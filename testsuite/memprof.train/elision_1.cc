int peek (int *p) { return *p; }
