/* Runs a Lua script: the file that its argument names, or else its input. Link with -llua5.4. */

#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>

int main(int count, char** arguments) {
    lua_State* lua = luaL_newstate();
    luaL_openlibs(lua);
    if (luaL_dofile(lua, count > 1 ? arguments[1] : NULL)) {
        fprintf(stderr, "%s\n", lua_tostring(lua, -1));
        return 1;
    }
}
