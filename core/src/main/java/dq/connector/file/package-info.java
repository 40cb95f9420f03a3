/**
 * Reads files, folders, globs and pipes, in any format and on any file system. Start at
 * {@link dq.connector.file.FileConnector}.
 */
package dq.connector.file;
