#pragma once

int isdigit(int code);
int isupper(int code);
int islower(int code);
int isalpha(int code);
int isalnum(int code);
int isxdigit(int code);
int isspace(int code);
int isprint(int code);
int toupper(int code);
int tolower(int code);
