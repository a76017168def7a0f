-- then
-- then
CREATE FILE FORMAT f TYPE = JSON;
