//! Walking on a finished map.
