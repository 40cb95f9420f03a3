/** The list of formats. Each format has a package of its own below this one. Start at {@link dq.format.FileFormats}. */
package dq.format;
