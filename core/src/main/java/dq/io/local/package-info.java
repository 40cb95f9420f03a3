/**
 * The local disk. {@link dq.io.local.LocalFileIO} reads files, and {@link dq.io.local.LocalFolderStore} writes them
 * atomically.
 */
package dq.io.local;
