/** Files that Firn reads where they are: stages, file formats and external tables. */
package dev.firn.external;
