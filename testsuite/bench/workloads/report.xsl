<?xml version="1.0"?>
<!-- For 24 packages count those that depend on each, then list all by description.  -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" encoding="UTF-8"/>
  <xsl:template match="/packages">
    <html>
      <xsl:variable name="step" select="floor(count(package) div 24)"/>
      <xsl:for-each select="package[position() mod $step = 0]">
        <xsl:variable name="name" select="string(Package)"/>
        <p>
          <xsl:value-of select="concat($name, ': ', count(../package[contains(Depends, $name)]))"/>
        </p>
      </xsl:for-each>
      <table>
        <xsl:for-each select="package">
          <xsl:sort select="Description"/>
          <tr>
            <td><a href="{Filename}"><xsl:value-of select="Package"/></a></td>
            <td><xsl:value-of select="Description"/></td>
          </tr>
        </xsl:for-each>
      </table>
    </html>
  </xsl:template>
</xsl:stylesheet>
