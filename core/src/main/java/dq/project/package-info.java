/** Finds the jobs in several rule files and folders, and selects among them. Start at {@link dq.project.Project}. */
package dq.project;
