-- No password matches these hashes: the agents are sample data.
INSERT INTO agent (name, password_hash, role) VALUES
  ('alice', '{bcrypt}sample-hash', 'MANAGER'),
  ('bob', '{bcrypt}sample-hash', 'AGENT');

INSERT INTO ticket (subject, assignee_name) VALUES
  ('Printer offline', 'alice'),
  ('无法登录 Cannot sign in', 'bob'),
  ('Printer jams', 'bob');

INSERT INTO note (ticket_id, author, text) VALUES
  (1, 'bob', 'Restarted it'),
  (1, 'alice', 'Ordered a cable');
