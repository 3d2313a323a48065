-- A database as it was saved at schema 001. Never edit this.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('001');
CREATE TABLE chats (
	id VARCHAR(36) NOT NULL,
	title TEXT NOT NULL,
	title_words TEXT NOT NULL,
	updated_at DATETIME NOT NULL,
	memory TEXT,
	PRIMARY KEY (id)
);
INSERT INTO "chats" VALUES('11111111-1111-4111-8111-111111111111','Une école à Leeds','une école à leeds','2027-01-01 05:17:13.651947','{"notes":["Open on Mondays"]}');
CREATE TABLE events (
	position INTEGER NOT NULL,
	chat_id VARCHAR(36) NOT NULL,
	data TEXT NOT NULL,
	words TEXT,
	PRIMARY KEY (position),
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE
);
INSERT INTO "events" VALUES(1,'11111111-1111-4111-8111-111111111111','{"id":"f33c6219-f3ef-4b40-8aa6-81fea5341b7c","at":"2027-01-01T05:17:13.651947Z","run":null,"type":"person_said","text":"Find une école","files":[],"pressed":false,"plan":[]}','find une école');
INSERT INTO "events" VALUES(2,'11111111-1111-4111-8111-111111111111','{"id":"c5a0e7ee-d03e-4090-9a50-5df8a1f203bc","at":"2027-01-01T05:17:13.651997Z","run":"r1","type":"run_started","team":"web","tour":null,"continued":false}',NULL);
INSERT INTO "events" VALUES(3,'11111111-1111-4111-8111-111111111111','{"id":"d751a894-16ff-4333-8cfe-fe3dcd652587","at":"2027-01-01T05:17:13.652014Z","run":"r1","type":"action_done","tool":"navigate","title":"Opened schools.example","detail":"","ok":true,"url":"","page_title":"","screenshot":null}',NULL);
INSERT INTO "events" VALUES(4,'11111111-1111-4111-8111-111111111111','{"id":"ccad0819-fe90-4a6f-9bed-faa506f17958","at":"2027-01-01T05:17:13.652028Z","run":"r1","type":"run_ended","status":"done","answer":"Found one.","files":[],"sources":[],"totals":{"steps":0,"seconds":0.0,"model_calls":0,"tokens":0,"dollars":null,"unpriced_calls":0},"needs_model":false}','found one.');
CREATE TABLE runs (
	id VARCHAR(36) NOT NULL,
	chat_id VARCHAR(36) NOT NULL,
	process VARCHAR(36) NOT NULL,
	status VARCHAR(20),
	PRIMARY KEY (id),
	FOREIGN KEY(chat_id) REFERENCES chats (id) ON DELETE CASCADE
);
INSERT INTO "runs" VALUES('r1','11111111-1111-4111-8111-111111111111','74cb1ccb-d933-441c-b164-f0efe2ec60a5','done');
CREATE INDEX ix_chats_updated_at ON chats (updated_at);
CREATE INDEX ix_runs_chat_id ON runs (chat_id);
CREATE INDEX ix_runs_status ON runs (status);
CREATE INDEX ix_events_chat_id ON events (chat_id);
COMMIT;
