-- Where each blob in blobs/texts.pack lies. Any other blob is a file of its own.
CREATE TABLE packed_blobs (
  sha256 BLOB PRIMARY KEY,
  start  INTEGER NOT NULL,
  size   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
