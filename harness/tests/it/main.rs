//! Tests of the library and the command line, as one program so that they link once.

mod support;

mod generate;
