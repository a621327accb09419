"""RFC 822 bytes and archive-page text to `Mail`. No I/O."""
