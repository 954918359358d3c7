insert into Claim (owner, purpose, approved) values ('alice', 'Trade fair', false)
insert into Claim (owner, purpose, approved) values ('bob', 'Site visit', false)
insert into Receipt (claim, item, euros) values (1, 'Hotel', 240)
insert into Receipt (claim, item, euros) values (2, 'Train', 60)
