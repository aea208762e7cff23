void fill (void);
int main (void) { fill (); }
