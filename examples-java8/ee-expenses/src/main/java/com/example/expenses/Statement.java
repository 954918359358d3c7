package com.example.expenses;

import javax.xml.bind.annotation.XmlAccessType;
import javax.xml.bind.annotation.XmlAccessorType;
import javax.xml.bind.annotation.XmlRootElement;
import javax.xml.datatype.XMLGregorianCalendar;

/** What the payroll system is sent, as xjc would generate it. */
@XmlRootElement
@XmlAccessorType(XmlAccessType.FIELD)
public class Statement {
  protected String employee;
  protected long euros;
  protected XMLGregorianCalendar issued;

  public String getEmployee() {
    return employee;
  }

  public long getEuros() {
    return euros;
  }

  public XMLGregorianCalendar getIssued() {
    return issued;
  }
}
