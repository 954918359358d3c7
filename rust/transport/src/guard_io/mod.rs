//! The files and outside services that the guard needs: keys, audit records and JWKS.
