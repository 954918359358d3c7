UPDATE agent SET password_hash = '{noop}sample-password';
