/** Notification integrations, and the jobs that keep external tables and pipes up with their files. */
@NullMarked
package dev.firn.external.internal.notification;

import org.jspecify.annotations.NullMarked;
